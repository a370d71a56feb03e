package io.paylake.diagnostics.setup;

import static io.paylake.diagnostics.setup.InitOptions.list;
import static io.paylake.diagnostics.setup.InitOptions.quote;

import io.paylake.common.Input;
import io.paylake.common.config.FieldsConfig.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lines of one block, guessed from a look at its source. */
final class BlockDraft {

  private final InitOptions options;
  private final Input input;
  private final String label;
  private final String source;
  private final DetectedSource look;
  private final @Nullable TableChoice table;
  private final List<SampledColumn> columns;
  private final FieldGuess guess;
  private final List<List<String>> summary = new ArrayList<>();
  private final List<String> advice = new ArrayList<>();

  /** Makes the guess. {@code holdsBoth} says that the other input has the same source. */
  BlockDraft(
      InitOptions options,
      Input input,
      String label,
      String source,
      DetectedSource look,
      boolean holdsBoth) {
    this.options = options;
    this.input = input;
    this.label = label;
    this.source = source;
    this.look = look;
    boolean severalTables = TableChoice.tablesIn(look.rows()).size() > 1;
    table = severalTables ? TableChoice.of(look.rows(), input, options.tables().get(input)) : null;
    columns =
        SampledColumn.of(look.rows().fields(), table == null ? look.rows().rows() : table.rows());
    guess = new FieldGuess(columns, input, holdsBoth && table == null, look.isChangeLog());
    if (guess.column(Role.TIME) == null && guess.column(Role.ORDER_ID) == null) {
      look.rows().refuseWrappedList(source);
    }
  }

  FieldGuess guess() {
    return guess;
  }

  boolean isComplete() {
    return guess.column(Role.TIME) != null && guess.column(Role.ORDER_ID) != null;
  }

  /** Returns whether its rows have a field. */
  boolean has(String field) {
    return (table == null ? look.rows().rows() : table.rows())
        .stream().anyMatch(row -> row.containsKey(field));
  }

  /** Returns the other columns of a primary key that the order's id is part of. */
  List<String> restOfPrimaryKey() {
    SampledColumn id = guess.column(Role.ORDER_ID);
    String name = (table == null ? TableChoice.tablesIn(look.rows()) : table.tables()).get(0);
    List<String> key = look.primaryKeys().getOrDefault(name, List.of());
    return id == null || !key.contains(id.name())
        ? List.of()
        : key.stream()
            .filter(
                column ->
                    !column.equals(id.name())
                        && guess.named(column).filter(each -> !each.isTime()).isPresent())
            .toList();
  }

  /** Returns the block, with an order id that begins with some further fields. */
  List<String> lines(List<String> idPrefix) {
    summary.clear();
    advice.clear();
    List<String> lines = options.sourceLines(source);
    lines.addAll(look.formatLines());
    lines.add("fields:");
    for (Role role : Role.of(input)) {
      if (!role.isOfVersion() || guess.column(role) != null) {
        lines.add("  " + field(role, role == Role.ORDER_ID ? idPrefix : List.of()));
      }
    }
    SampledColumn time = guess.column(Role.TIME);
    if (time != null) {
      zone(time, lines);
    }
    SampledColumn amount = guess.column(Role.AMOUNT);
    if (amount != null && amount.isCalled("(^|_)(cents?|minor|pence|fen)($|_)")) {
      lines.add("minor-units: 2  # The amount's name says that it counts hundredths.");
    }
    where(lines);
    suggestDimensions(guess, lines);
    return lines;
  }

  /** Returns, for the last {@link #lines}, each setting with its field and an example. */
  List<List<String>> summary() {
    return summary;
  }

  List<String> advice() {
    return advice;
  }

  private String field(Role role, List<String> prefix) {
    SampledColumn column = guess.column(role);
    String setting = label + ".fields." + role.key(input);
    if (column != null) {
      List<String> names = Stream.concat(prefix.stream(), Stream.of(column.name())).toList();
      summary.add(List.of(setting, String.join(", ", names), column.example()));
      return "%s: %s  # %s"
          .formatted(
              role.key(input),
              prefix.isEmpty() ? quote(column.name()) : "[" + list(names) + "]",
              column.example());
    }
    if (!role.required()) {
      return "# " + role.key(input) + ": (none was found)";
    }
    advice.add(
        "No field was found for %s. Name one of: %s.%s"
            .formatted(
                setting,
                list(columns.stream().map(SampledColumn::name).toList()),
                role == Role.TIME
                    ? " A date and a time of day in separate columns must be joined first."
                    : ""));
    return role.key(input) + ":  # Required: name the field.";
  }

  private void where(List<String> lines) {
    List<String> conditions = new ArrayList<>();
    if (table != null) {
      conditions.add(FieldGuess.Filter.condition(table.field(), table.tables()));
      summary.add(List.of(label + ".where", table.field(), list(table.tables())));
    }
    FieldGuess.Filter filter = guess.filter();
    if (filter != null) {
      lines.add("# Only these rows count. The sample has: " + list(filter.column().values()));
      conditions.add(FieldGuess.Filter.condition(filter.column().name(), filter.kept()));
      summary.add(List.of(label + ".where", filter.column().name(), list(filter.kept())));
    }
    if (!conditions.isEmpty()) {
      lines.add("where: {" + String.join(", ", conditions) + "}");
    }
    if (filter == null && PaymentStatuses.matterFor(input)) {
      guess.status().ifPresent(status -> suggestFilter(status, lines));
    }
  }

  private void zone(SampledColumn time, List<String> lines) {
    Optional<String> named = time.zoneInName();
    if (named.isPresent()) {
      lines.add("time-zone: " + quote(named.get()) + "  # The time's name says so.");
      summary.add(List.of(label + ".time-zone", time.name(), named.get()));
    } else if (options.timeZone().equals("UTC")
        && time.example().matches(".*(:\\d\\d([.,]\\d+)?| [AP]M)")) {
      advice.add(
          label
              + ".fields.time names no zone, and is read as UTC. If it is local time, set time-zone.");
    }
  }

  private static void suggestFilter(SampledColumn status, List<String> lines) {
    lines.add("# If some rows are not payments that succeeded, list the values of those that are.");
    lines.add("# The sample has: " + list(status.values()));
    lines.add(
        "# where: " + new FieldGuess.Filter(status, PaymentStatuses.successes(status)).yaml());
  }

  private static void suggestDimensions(FieldGuess guess, List<String> lines) {
    List<String> named = new ArrayList<>();
    for (SampledColumn column : guess.free()) {
      if (column.isCategory(100) && !column.isAmount() && named.size() < 5) {
        String name = column.name().replaceAll("[^\\p{L}\\p{N}]+", "_").toLowerCase(Locale.ROOT);
        named.add(quote(name) + ": " + quote(column.name()));
      }
    }
    if (!named.isEmpty()) {
      lines.add("# Columns to keep and group by, as column: field.");
      lines.add("# dimensions: {" + String.join(", ", named) + "}");
    }
  }
}
