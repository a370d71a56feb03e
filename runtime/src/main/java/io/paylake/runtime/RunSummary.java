package io.paylake.runtime;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.text.CountsTable;
import io.paylake.ingest.time.RunMode;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.views.UnmatchedPayments;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a run went.
 *
 * @param counts what this run added, and all that is open
 * @param openBefore the orders and payments that were open at the start
 * @param complete whether a bounded run reached its end, rather than being stopped
 * @param failure why the result of a bounded run cannot be right, if it cannot
 */
public record RunSummary(
    Map<Input, Counts> counts,
    long openBefore,
    long frontier,
    List<String> warnings,
    boolean complete,
    @Nullable String failure) {

  static RunSummary of(
      Config config,
      Warehouse warehouse,
      StreamStatus before,
      long startedAt,
      RunMode mode,
      boolean complete) {
    StreamStatus after = StreamStatus.read(warehouse);
    long epoch = Objects.requireNonNull(after.lastCommit()).epoch();
    Map<Input, Counts> counts = new EnumMap<>(Input.class);
    List<String> warnings = new ArrayList<>();
    Counts added = Counts.ZERO;
    long everUsable = 0;
    long openBefore = 0;
    for (Input input : Input.values()) {
      Counts totals = after.counts(input, epoch);
      Counts earlier = before.counts(input, epoch);
      Counts ofRun = totals.minus(earlier);
      counts.put(input, ofRun.withOpen(totals.open()));
      boolean recovered = before.lastCommit() != null && before.lastCommit().epoch() != epoch;
      warnings.addAll(
          new InputWarnings(config, warehouse, input, startedAt, recovered)
              .explain(ofRun, earlier.open()));
      UnusableSource.in(config, after.latest().get(input)).stream()
          .filter(source -> totals.usable() > 0)
          .forEach(source -> warnings.add(source.describe()));
      added = added.plus(ofRun);
      everUsable += totals.usable();
      openBefore += earlier.open();
    }
    boolean useless =
        mode != RunMode.LIVE
            && added.read() > 0
            && added.usable() == 0
            && (added.rejected() > 0 || everUsable == 0);
    Optional<String> unmatched = UnmatchedPayments.in(warehouse);
    if (mode == RunMode.LIVE) {
      unmatched.ifPresent(warnings::add);
    }
    String failure =
        useless
            ? "None of the input could be used."
            : unmatched.filter(fault -> mode != RunMode.LIVE).orElse(null);
    return new RunSummary(
        counts, openBefore, warehouse.frontier().read(), warnings, complete, failure);
  }

  /** Prints the summary, and fails if the result cannot be right. */
  public void print(PrintWriter out, PrintWriter err) {
    CountsTable.print(out, counts);
    if (openBefore > 0) {
      out.printf(
          "Besides the rows read, these counts include %,d that were open before.%n", openBefore);
    }
    out.println(
        frontier == Times.NONE
            ? "No hour is sealed yet."
            : "Sealed until " + Times.format(frontier) + ".");
    warnings.forEach(warning -> err.println("warning: " + warning));
    if (failure != null) {
      throw new PaylakeException(failure);
    }
  }
}
