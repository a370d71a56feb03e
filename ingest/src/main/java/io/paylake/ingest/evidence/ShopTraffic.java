package io.paylake.ingest.evidence;

import io.paylake.common.Input;
import io.paylake.common.PerInput;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * What both inputs have brought up to the watermark, by event time: in detail for unsealed time,
 * and by the minute for a week.
 */
final class ShopTraffic {
  static final long HISTORY_MILLIS = 8 * Times.DAY;
  private static final int BUCKETS_IN_WINDOW = 600;

  final Rules rules;
  final PayDelays delays;
  final PerInput<CountSeries> recent;
  final PerInput<Pace> pace = PerInput.of(input -> new Pace());
  final PerInput<CountSeries> byMinute = PerInput.of(input -> new CountSeries(Times.MINUTE));

  /** The habit of each partition of the payments, which those store themselves. */
  final List<BatchHabit> paymentBatches = new ArrayList<>();

  /** The payments in the {@link OrderIdSample}, and those of them that name no known order. */
  final CountSeries sampled;

  final CountSeries orphans;
  private final long width;
  private long firstTime = Long.MAX_VALUE;
  private long restoredAt;
  private long newestOrderRead = Times.NONE;
  private long newestOrder = Times.NONE;
  private long newestPayment = Times.NONE;

  ShopTraffic(Rules rules) {
    this.rules = rules;
    this.width = Math.max(100, rules.windowMillis() / BUCKETS_IN_WINDOW);
    this.delays = new PayDelays(rules.windowMillis(), width);
    this.recent = PerInput.of(input -> new CountSeries(Math.min(width, 10 * Times.SECOND)));
    this.sampled = new CountSeries(Math.min(width, 10 * Times.SECOND));
    this.orphans = new CountSeries(Math.min(width, 10 * Times.SECOND));
  }

  void add(Input input, Span span) {
    if (span.count() == 0) {
      return;
    }
    if (span.newest() > newest(input)) {
      pace.get(input)
          .add(span.count(), newest(input) == Times.NONE ? 0 : span.newest() - newest(input));
    }
    recent.get(input).add(span);
    byMinute.get(input).add(span);
    firstTime = Math.min(firstTime, span.oldest());
    newestOrder = input == Input.ORDERS ? Math.max(newestOrder, span.newest()) : newestOrder;
    newestPayment =
        input == Input.PAYMENTS ? Math.max(newestPayment, span.newest()) : newestPayment;
  }

  /** Takes the time of an order that may still be ahead of the watermark. */
  void orderRead(long time) {
    newestOrderRead = Math.max(newestOrderRead, time);
  }

  void paymentOfOrder(long payTime, long orderTime) {
    sampled.add(payTime, 1);
    delays.add(payTime - orderTime);
  }

  /**
   * Returns whether the payment counts as an orphan. An update may be a night job's touch of an old
   * row, so it counts only while the last orders could still be being paid.
   */
  boolean paymentWithoutOrder(long payTime, boolean surelyNew) {
    boolean counts = surelyNew || payTime - 2 * rules.windowMillis() < newestOrderRead;
    if (counts) {
      sampled.add(payTime, 1);
      orphans.add(payTime, 1);
    }
    return counts;
  }

  /** Takes a payment that was read before its order. */
  void paymentFoundOrder(long payTime, long orderTime, boolean wasOrphan) {
    delays.add(payTime - orderTime);
    if (wasOrphan) {
      orphans.add(payTime, -1);
    }
  }

  /** Returns the time of the oldest record, or {@code Long.MAX_VALUE}. */
  long firstTime() {
    return firstTime;
  }

  /** Returns the time of the newest order that the {@link OrderIdSample} has missed, or zero. */
  long restoredAt() {
    return restoredAt;
  }

  long newest(Input input) {
    return input == Input.ORDERS ? newestOrder : newestPayment;
  }

  /** Returns an input's records from the start of a minute up to a time that is not yet sealed. */
  double count(Input input, long fromMinute, long until) {
    CountSeries detail = recent.get(input);
    return Math.max(
        0,
        byMinute.get(input).sum(fromMinute, Long.MAX_VALUE)
            - detail.sum(detail.after(until), Long.MAX_VALUE));
  }

  /**
   * Returns the payments that the orders bring between two times, if each brings one. It errs on
   * the low side.
   */
  double owed(long from, long to) {
    return recent
        .get(Input.ORDERS)
        .sum(
            from - rules.windowMillis(),
            to,
            (start, count) ->
                count
                    * Math.max(
                        0,
                        delays.shareWithin(to - start - width)
                            - delays.shareWithin(from - start + width - 1)));
  }

  /** Forgets what the hours from this one on do not need. */
  void dropBefore(long hour) {
    long detail = hour - Math.max(Times.HOUR, 2 * rules.windowMillis());
    Stream.concat(recent.values().stream(), Stream.of(sampled, orphans))
        .forEach(series -> series.dropBefore(detail));
    byMinute.values().forEach(series -> series.dropBefore(Math.min(detail, hour - HISTORY_MILLIS)));
  }

  private List<CountSeries> allSeries() {
    return Stream.of(recent.values(), byMinute.values(), List.of(sampled, orphans))
        .flatMap(Collection::stream)
        .toList();
  }

  void write(ByteWriter out) {
    out.writeSigned(firstTime);
    out.writeOptional(newestOrder);
    out.writeOptional(newestPayment);
    out.writeOptional(newestOrderRead);
    delays.write(out);
    pace.values().forEach(each -> each.write(out));
    allSeries().forEach(series -> series.write(out));
  }

  void read(ByteReader in) {
    firstTime = in.readSigned();
    newestOrder = in.readOptional();
    newestPayment = in.readOptional();
    newestOrderRead = in.readOptional();
    restoredAt = Math.max(0, newestOrderRead);
    delays.read(in);
    pace.values().forEach(each -> each.read(in));
    allSeries().forEach(series -> series.read(in));
  }
}
