package io.paylake.diagnostics.setup;

import static io.paylake.common.text.TextTable.count;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Verdict;
import io.paylake.common.answer.OrderMatcher;
import io.paylake.common.answer.Rules;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sample's payments and failed attempts, without repeats. */
final class SampledAttempts implements OrderMatcher.Listener<SampledAttempts.Sampled> {
  private static final int CODES_SHOWN = 3;

  record Sampled(Fact fact) implements OrderMatcher.Item {}

  private final Map<String, Long> codes = new TreeMap<>();
  private long succeeded;
  private long failed;

  SampledAttempts(DecodedSample sample, Rules rules) {
    List<Sampled> all =
        Stream.concat(sample.facts().stream(), sample.failures().stream())
            .map(Sampled::new)
            .collect(Collectors.toCollection(ArrayList::new));
    new OrderMatcher<Sampled>(rules, Comparator.comparingInt(unused -> 0)).match(all, this);
  }

  @Override
  public void onRepeat(Sampled record, OrderMatcher.Repeat kind) {}

  @Override
  public void onOrder(Sampled record, Verdict verdict) {}

  @Override
  public void onPayment(Sampled record, @Nullable Order countsFor) {
    var attempt = (Payment) record.fact();
    succeeded += attempt.failed() ? 0 : 1;
    failed += attempt.failed() ? 1 : 0;
    Optional.ofNullable(attempt.failureCode()).ifPresent(code -> codes.merge(code, 1L, Long::sum));
  }

  void print(PrintWriter out) {
    long attempts = succeeded + failed;
    out.printf(
        "  %s of %s attempts failed: the success rate is %s%n",
        count(failed), count(attempts), JoinCheck.percent(succeeded, attempts));
    if (!codes.isEmpty()) {
      out.printf(
          "  commonest failure codes: %s%n",
          codes.entrySet().stream()
              .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
              .limit(CODES_SHOWN)
              .map(
                  code ->
                      "%s (%s)"
                          .formatted(SampleReport.printable(code.getKey()), count(code.getValue())))
              .collect(Collectors.joining(", ")));
    }
  }
}
