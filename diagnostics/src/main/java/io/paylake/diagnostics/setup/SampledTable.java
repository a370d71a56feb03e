package io.paylake.diagnostics.setup;

import io.paylake.common.Times;
import io.paylake.common.config.FieldNames;
import io.paylake.common.expression.RowExpression;
import io.paylake.formats.MappedRow;
import io.paylake.formats.mapping.ValueShapes;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.WrappedValue;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Sampled rows, and those of their fields that hold single values. The fields of the object that
 * holds the record come first, and then those of any event or envelope around it.
 */
record SampledTable(List<SampledColumn> columns, List<Map<String, String>> rows) {
  private static final String DATE_ALONE = "\\d{1,4}([-/.])\\w{1,3}\\1\\d{1,4}";
  private static final String TIME_ALONE = "\\d\\d?(:\\d\\d){1,2}(\\.\\d+)?( ?[AaPp][Mm])?";
  private static final String OUTSIDE = "outer.";

  static SampledTable of(List<MappedRow> rows) {
    List<String> fields =
        rows.stream().flatMap(row -> row.values().keySet().stream()).distinct().toList();
    return of(fields, rows.stream().map(MappedRow::values).toList());
  }

  static SampledTable of(List<String> fields, List<Map<String, String>> rows) {
    List<String> single = fields.stream().filter(field -> holdsValues(field, rows)).toList();
    String root = rootOf(single);
    var table =
        new SampledTable(
            single.stream()
                .sorted(
                    Comparator.comparing((String field) -> !isInside(field, root))
                        .thenComparing(field -> field.lastIndexOf('.') >= root.length()))
                .map(
                    field ->
                        SampledColumn.of(
                            field,
                            isInside(field, root)
                                ? field.substring(root.length())
                                : OUTSIDE + field,
                            rows))
                .filter(column -> column.filled() > 0)
                .toList(),
            rows);
    return table.withJoinedTimes();
  }

  private static boolean isInside(String field, String root) {
    return field.startsWith(root) && !Slots.isMeta(field);
  }

  /** Leaves out an object in a string, and the parts of an object that stands for one value. */
  private static boolean holdsValues(String field, List<Map<String, String>> rows) {
    int dot = field.lastIndexOf('.');
    boolean part = dot > 0 && WrappedValue.isPart(field.substring(dot + 1));
    return rows.stream()
        .filter(row -> row.containsKey(field))
        .findFirst()
        .filter(
            row ->
                !row.getOrDefault(field, "").startsWith("{")
                    && !(part && !row.getOrDefault(field.substring(0, dot), "{").startsWith("{")))
        .isPresent();
  }

  /** Returns the prefix of the largest object that has an amount. */
  private static String rootOf(List<String> fields) {
    Map<String, Long> sizes =
        fields.stream()
            .collect(
                Collectors.groupingBy(
                    field -> field.substring(0, field.lastIndexOf('.') + 1),
                    Collectors.counting()));
    Set<String> holders = new LinkedHashSet<>();
    for (String field : fields) {
      List<String> steps = List.of(field.split("\\.(?! )", -1));
      IntStream.range(0, steps.size())
          .filter(step -> Names.matches(steps.get(step), Names.MONEY))
          .findFirst()
          .ifPresent(
              step -> holders.add(step == 0 ? "" : String.join(".", steps.subList(0, step)) + "."));
    }
    return holders.stream()
        .filter(
            prefix ->
                !Slots.isMeta(prefix) && (prefix.isEmpty() || sizes.getOrDefault(prefix, 0L) >= 3))
        .max(Comparator.comparing(prefix -> sizes.getOrDefault(prefix, 0L)))
        .orElse("");
  }

  /** Adds a time for each column of dates that has one of times of day beside it. */
  private SampledTable withJoinedTimes() {
    SampledTable joined = this;
    for (int index = 0; index < columns.size(); index++) {
      SampledColumn date = columns.get(index);
      Optional<SampledColumn> clock =
          columns.subList(Math.max(0, index - 1), Math.min(columns.size(), index + 3)).stream()
              .filter(column -> column.mostlyMatches(TIME_ALONE))
              .min(Comparator.comparing(column -> columns.indexOf(column) < columns.indexOf(date)));
      if (date.mostlyMatches(DATE_ALONE) && clock.isPresent()) {
        Stream<SampledColumn> zone =
            first(
                column ->
                    column.isCalled("time_?zone|(^|_)(tz|zone)$|时区")
                        && column.mostlyMatches("[A-Z]{3,4}|\\w+/[\\w/]+|(UTC|GMT)?[+-]\\d[\\d:]*"))
                .stream();
        joined =
            joined.plus(
                computed(
                    Stream.concat(Stream.of(date, clock.get()), zone)
                        .map(column -> RowExpression.reference(column.name()))
                        .collect(Collectors.joining(" + ' ' + ")),
                    date.label()));
      }
    }
    return joined;
  }

  /** Returns the column that an expression gives, and puts its values into the rows. */
  SampledColumn computed(String source, String label) {
    String name = FieldNames.ofExpression(source);
    RowExpression expression = RowExpression.of(source);
    for (Map<String, String> row : rows) {
      try {
        Optional.ofNullable(
                expression.evaluate(
                    expression.fields().stream().map(row::get).toArray(String[]::new)))
            .ifPresent(value -> row.put(name, value.toString()));
      } catch (RowExpression.Failure noValue) {
        row.remove(name);
      }
    }
    return SampledColumn.of(name, label, rows);
  }

  /** Returns this table with a column whose values its rows hold already. */
  SampledTable plus(SampledColumn column) {
    return named(column.name()).isPresent()
        ? this
        : new SampledTable(Stream.concat(columns.stream(), Stream.of(column)).toList(), rows);
  }

  /** Returns the rows that pass a test, or all of them if none does. */
  SampledTable where(Predicate<Map<String, String>> test) {
    List<Map<String, String>> kept = rows.stream().filter(test).toList();
    return kept.isEmpty() || kept.size() == rows.size()
        ? this
        : new SampledTable(
            columns.stream()
                .map(column -> SampledColumn.of(column.name(), column.label(), kept))
                .filter(column -> column.filled() > 0)
                .toList(),
            kept);
  }

  Optional<SampledColumn> named(String name) {
    return first(column -> column.name().equals(name));
  }

  Optional<SampledColumn> first(Predicate<SampledColumn> test) {
    return columns.stream().filter(test).findFirst();
  }

  /** Returns the rows that have a value in a column, by that value. */
  Map<String, List<Map<String, String>>> groupedBy(SampledColumn key) {
    return rows.stream()
        .filter(row -> !key.in(row).isEmpty())
        .collect(Collectors.groupingBy(key::in, LinkedHashMap::new, Collectors.toList()));
  }

  /** Returns how many values of one column come with several of another. */
  long variesWithin(SampledColumn key, SampledColumn column) {
    return groupedBy(key).values().stream()
        .filter(
            group ->
                group.stream().map(column::in).filter(value -> !value.isEmpty()).distinct().count()
                    > 1)
        .count();
  }

  /**
   * Returns by how many milliseconds one column's times typically follow another's, or zero if no
   * row has both.
   */
  long medianLag(SampledColumn earlier, SampledColumn later) {
    long[] lags = lags(earlier, later).sorted().toArray();
    return lags.length == 0 ? 0 : lags[lags.length / 2];
  }

  LongStream lags(SampledColumn earlier, SampledColumn later) {
    var shapes = new ValueShapes();
    return rows.stream()
        .map(row -> new long[] {shapes.timeOf(earlier.in(row)), shapes.timeOf(later.in(row))})
        .filter(times -> times[0] != Times.NONE && times[1] != Times.NONE)
        .mapToLong(times -> times[1] - times[0]);
  }
}
