package io.paylake.ingest.keys;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.FieldsConfig;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.config.SourceConfig;
import io.paylake.formats.InputFiles;
import io.paylake.formats.OrderRows;
import io.paylake.formats.OrderRows.Placed;
import io.paylake.ingest.kafka.TopicSampler;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Tells whether different orders share their ids, as those of two shops may. Under such a key, one
 * shop's orders would be rejected as repeats of the other's.
 */
public final class SharedOrderIds {

  /** These tell the states of one order apart, and not two orders. */
  private static final Pattern OF_ONE_ORDER =
      Pattern.compile(
          "(?i).*(status|state|event|stage|step|action|type|attempt|retry|version|time|date|_at$|状态).*|op");

  private static final Pattern OF_A_SHOP =
      Pattern.compile(
          "(?i).*(shop|store|tenant|site|merchant|brand|market|seller|\\.db|database|schema|店).*");

  /** So many recurring orders are a fault even where no column shows it. */
  public static final long TOO_MANY_TO_TRUST = 50;

  private final Config config;
  private final List<List<Placed>> byId;
  private final long orders;
  private final long recurring;

  private SharedOrderIds(Config config, List<List<Placed>> byId) {
    this.config = config;
    this.byId = byId;
    this.orders = byId.stream().mapToLong(rows -> timesOf(rows).distinct().count()).sum();
    this.recurring = recurringWithin(row -> "");
  }

  /** Samples the ids in about so many rows of each block of the orders. */
  public static SharedOrderIds in(Config config, int size) {
    var rows = new OrderRows(config);
    for (BlockConfig block : config.blocks(Input.ORDERS)) {
      if (block.source() instanceof SourceConfig.Kafka kafka) {
        new TopicSampler(kafka, block.label()).forEach(size, rows.messageReader(block));
      } else {
        List<Path> files = InputFiles.list((SourceConfig.Files) block.source());
        files.forEach(file -> rows.read(block, file, 1 + size / files.size()));
      }
    }
    return new SharedOrderIds(config, rows.byId());
  }

  /** Returns whether so many of some orders recur that their id is in doubt. */
  public static boolean areTooMany(long recurring, long orders) {
    return 10 * recurring > orders;
  }

  /** Counts the different times, of one id, that lie from a second to the horizon after another. */
  public static long recurrences(LongStream times, Rules rules) {
    long[] sorted = times.distinct().sorted().toArray();
    return IntStream.range(1, sorted.length)
        .mapToLong(at -> sorted[at] - sorted[at - 1])
        .filter(gap -> gap >= Times.SECOND && gap <= rules.horizonMillis())
        .count();
  }

  /** Returns whether the sample has any id at two times. */
  public boolean anyRecur() {
    return recurring > 0;
  }

  /** Returns the column that tells the orders apart, if too many of them recur. */
  public Optional<String> column() {
    Map<String, Set<String>> values = new LinkedHashMap<>();
    if (areTooMany(recurring, orders)) {
      byId.stream()
          .flatMap(List::stream)
          .forEach(
              row ->
                  row.values()
                      .forEach(
                          (column, value) ->
                              values
                                  .computeIfAbsent(column, unused -> new HashSet<>())
                                  .add(value)));
    }
    for (BlockConfig block : config.blocks(Input.ORDERS)) {
      Stream.of(Role.USER_ID, Role.AMOUNT, Role.TIME, Role.CHANGED)
          .forEach(role -> block.mapping().fields().fields(role).forEach(values::remove));
    }
    return values.entrySet().stream()
        .filter(column -> 2L * column.getValue().size() <= orders)
        .sorted(Comparator.comparingInt(column -> column.getValue().size()))
        .map(Map.Entry::getKey)
        .sorted(Comparator.comparing(column -> !OF_A_SHOP.matcher(column).matches()))
        .filter(
            column ->
                OF_A_SHOP.matcher(column).matches() || !OF_ONE_ORDER.matcher(column).matches())
        .filter(column -> areToldApartBy(row -> row.values().getOrDefault(column, "")))
        .findFirst();
  }

  /** Says what is wrong and how to mend it, if a column or their sources tell the orders apart. */
  public Optional<String> fault() {
    FieldsConfig fields = config.firstBlock(Input.ORDERS).mapping().fields();
    String found =
        "%,d of %,d sampled orders have the id of another order, placed at another time"
            .formatted(recurring, orders);
    return column()
        .map(
            column ->
                "%s, and \"%s\" tells them apart. Set %s: [%2$s, %s], and payments.fields.order likewise."
                    .formatted(
                        found,
                        column,
                        fields.setting(Role.ORDER_ID),
                        String.join(", ", fields.fields(Role.ORDER_ID))))
        .or(
            () ->
                recurring >= TOO_MANY_TO_TRUST
                        && areTooMany(recurring, orders)
                        && areToldApartBy(Placed::source)
                    ? Optional.of(
                        found
                            + " and in another file or block. If those are of different shops, their ids need a field that names the shop.")
                    : Optional.empty())
        .map(text -> text.replaceAll("\\p{Cc}", " "));
  }

  private boolean areToldApartBy(Function<Placed, String> value) {
    return 10 * recurringWithin(value) < recurring;
  }

  private long recurringWithin(Function<Placed, String> value) {
    return byId.stream()
        .flatMap(rows -> rows.stream().collect(Collectors.groupingBy(value)).values().stream())
        .mapToLong(rows -> recurrences(timesOf(rows), config.rules()))
        .sum();
  }

  private static LongStream timesOf(List<Placed> rows) {
    return rows.stream().mapToLong(Placed::time);
  }
}
