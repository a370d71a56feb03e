package io.paylake.diagnostics.setup;

import static io.paylake.common.text.TextTable.count;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Money;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.config.MappingConfig;
import io.paylake.common.text.TextTable;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/**
 * Prints what a sample decoded to. Times are shown in the input's zone, as its owner knows them.
 */
record SampleReport(Config config, BlockConfig block, DecodedSample sample) {

  void print(PrintWriter out, int shown) {
    out.printf("%s: %s%n", block.label(), printable(sample.source()));
    out.printf(
        "  %s %s sampled: %s usable%s, %s filtered, %s rejected%n",
        count(sample.rows()),
        sample.rows() == 1 ? "row" : "rows",
        count(sample.usable()),
        sample.snapshots() == 0 ? "" : " (" + count(sample.snapshots()) + " from a snapshot)",
        count(sample.filtered()),
        count(sample.rejected()));
    if (block.input() == Input.PAYMENTS && !mapping().setback().isEmpty() && sample.usable() > 0) {
      new SampledAttempts(sample, config.rules()).print(out);
    }
    if (!sample.facts().isEmpty()) {
      LongSummaryStatistics times =
          sample.facts().stream().mapToLong(Fact::time).summaryStatistics();
      out.printf("  times from %s to %s%n", time(times.getMin()), time(times.getMax()));
      if (shown > 0) {
        out.printf("%n%s", records(shown).toString().indent(2));
      }
    }
    for (DecodedSample.Fault fault : sample.faults()) {
      Reject first = fault.first();
      out.printf(
          "%n  %s rejected as %s, first at %s:%n",
          count(fault.count()), first.reason(), printable(place(first.position())));
      out.printf("    %s%n", printable(first.detail()));
    }
    out.println();
  }

  private TextTable records(int shown) {
    List<String> dimensions = config.dimensionColumns(block.input());
    Input input = block.input();

    List<String> headers =
        new ArrayList<>(
            List.of(
                "order_id",
                Role.secondaryId(input).defaultField(input),
                "amount",
                "currency",
                Role.TIME.defaultField(input)));
    headers.addAll(dimensions);
    var table = new TextTable(headers.toArray(String[]::new));
    for (Fact fact : sample.facts().subList(0, Math.min(shown, sample.facts().size()))) {

      List<@Nullable Object> cells =
          new ArrayList<>(
              Arrays.asList(
                  fact.orderId(),
                  fact.secondaryId(),
                  amount(fact.amount()),
                  fact.currency(),
                  time(fact.time())));
      for (int i = 0; i < dimensions.size(); i++) {
        cells.add(fact.dimensions().get(i));
      }
      table.row(cells.toArray());
    }
    return table;
  }

  private static @Nullable BigDecimal amount(long amount) {
    if (amount == Money.ABSENT) {
      return null;
    }
    BigDecimal shortest = Money.toDecimal(amount).stripTrailingZeros();
    return shortest.setScale(Math.max(2, shortest.scale()));
  }

  private String time(long time) {
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
        Instant.ofEpochMilli(time).atZone(mapping().timeZone()));
  }

  private MappingConfig mapping() {
    return block.mapping();
  }

  private static String place(@Nullable SourcePosition position) {
    return position == null ? "" : position.partition() + ":" + position.offset();
  }

  /** The input's own text must not be able to drive the terminal. */
  static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
  }
}
