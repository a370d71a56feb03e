package io.paylake.feed;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static io.paylake.common.Times.DAY;
import static io.paylake.common.Times.MINUTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.FileState;
import io.paylake.common.NaiveAnswer;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.common.answer.MinuteMetrics.Group;
import io.paylake.common.answer.Rules;
import io.paylake.common.answer.Rules.PaidWhen;
import io.paylake.feed.publish.Sums;
import io.paylake.ingest.element.ShardBatch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ProvisionalJoinTest {
  private final FeedTimeline feed = new FeedTimeline(Rules.DEFAULT, at("10:00"));

  private static Order ofAnn(String id, String time) {
    return new Order(id, "ann", 1, null, Dimensions.NONE, at(time), Version.EVENT);
  }

  @Test
  void anAlertWaitsForTheWatermarkToPassTheDeadlineAndADelayedPaymentRevisesIt() {
    feed.send(order("a", at("10:00")), order("b", at("10:00")), order("b", at("10:00")));
    feed.watermark(at("10:10"));
    feed.send(payment("a", at("10:10")));
    assertThat(feed.alerts).isEmpty();

    feed.watermark(at("10:10:00.050"));
    feed.send(payment("b", "too-late", at("10:10:00.001"), 100));
    assertThat(feed.alerts).containsExactly("b UNPAID");

    feed.watermark(at("10:10:30"));
    feed.send(payment("b", at("10:09")), payment("b", at("10:09")));
    assertThat(feed.alerts).containsExactly("b UNPAID", "b PAID");
  }

  @Test
  void anAlertIsRevisedEvenAfterALongStall() {
    Order order = order("a", at("10:00"));
    var payments = List.of(payment("a", at("10:09")));
    feed.send(order);
    feed.watermark(at("10:10:05"));
    feed.now += Times.HOUR;
    feed.watermark(at("10:10:05"));
    feed.send(payments.get(0));
    var verdicts = List.of(Rules.DEFAULT.judge(order, payments));
    feed.observer.stored(verdicts, payments);
    feed.watermark(at("10:13"));

    assertThat(feed.alerts).containsExactly("a UNPAID", "a PAID");
  }

  @Test
  void anOrderThatComesAfterItsDeadlineIsAlertedAtOnce() {
    feed.watermark(at("10:10:20"));
    feed.send(order("a", at("10:00")));

    assertThat(feed.alerts).containsExactly("a UNPAID");
  }

  @Test
  void aJumpOfTheWatermarkAlertsOnlyTheRecentDeadlines() {
    feed.send(order("stale", at("10:00")), order("recent", at("10:02")));
    feed.watermark(at("10:16"));

    assertThat(feed.alerts).containsExactly("recent UNPAID");
  }

  @Test
  void aLullInPaymentsHoldsNoAlert() {
    feed.send(order("a", at("10:00")));
    feed.watermark(at("10:09:40"));
    feed.ordersWithoutPayments(5, at("10:10:15"));

    assertThat(feed.alerts).containsExactly("a UNPAID");
  }

  @Test
  void alertsWaitFromTheFirstSignOfAnOutageUntilPaymentsAreBack() {
    feed.send(order("a", at("10:00")), order("b", at("10:00")));
    feed.watermark(at("10:09:40"));
    feed.ordersWithoutPayments(500, at("10:10:15"));
    assertThat(feed.alerts).isEmpty();

    feed.send(payment("a", at("10:09:50")));
    feed.backlog(300, at("10:04:40"), at("10:10:15"));
    feed.watermark(at("10:10:20"));
    assertThat(feed.alerts).containsExactly("b UNPAID");
  }

  @Test
  void aUserIsListedWhenTheMinuteEndsAndFollowedBelowTheThreshold() {
    feed.send(ofAnn("a", "10:00"), ofAnn("b", "10:00:59.999"), order("single", at("10:00")));
    feed.watermark(at("10:00:59.999"));
    assertThat(feed.users).isEmpty();

    feed.watermark(at("10:01"));
    assertThat(feed.users).isEqualTo(Map.of("ann", 2L));

    feed.send(payment("a", at("10:02")), payment("b", at("10:02")));
    assertThat(feed.users).isEqualTo(Map.of("ann", 0L));
  }

  @Test
  void figuresEqualTheAnswerOverWhatHasArrivedInAnyOrder() {
    var rules = new Rules(10 * MINUTE, MINUTE, 30_000, DAY, PaidWhen.FULLY_PAID);
    var random = new Random(7);

    List<Fact> all = new ArrayList<>();

    for (int number = 0; number < 3_000; number++) {
      List<Order> orders = new ArrayList<>();
      List<Payment> payments = new ArrayList<>();
      for (int left = random.nextInt(3); left > 0; left--) {
        orders.add(order("o" + number, at("10:00") + random.nextInt(3) * MINUTE));
      }
      for (int left = random.nextInt(5); left > 0; left--) {
        long time = at("10:00") + random.nextInt(7) * 2 * MINUTE;
        payments.add(payment("o" + number, "p" + random.nextInt(3), time, 50));
      }
      all.addAll(orders);
      all.addAll(payments);
    }
    Collections.shuffle(all, random);
    var shuffled = new FeedTimeline(rules, at("10:00"));
    shuffled.watermark(at("10:00"));
    shuffled.send(all.toArray(Fact[]::new));

    var answer = new NaiveAnswer(rules, all);
    Map<Group, Sums> expected = new HashMap<>();
    for (var row : answer.metrics()) {
      expected.put(
          row.group(), new Sums(row.orders(), row.paidOrders(), row.amount(), row.paidAmount()));
    }
    assertThat(shuffled.minutes).isEqualTo(expected).hasSize(3);
    assertThat(shuffled.payments.values().stream().mapToLong(Sums::count).sum())
        .isEqualTo(answer.payments().size());
  }

  @Test
  void anIdWithTooManyRecordsToFollowIsNotAlerted() {
    feed.send(order("a", at("10:00")));
    for (int number = 0; number < RecentRecords.MOST_FOR_ONE_KEY; number++) {
      feed.send(payment("a", "after-" + number, at("10:11"), 1));
    }
    feed.send(payment("a", at("10:01")));
    feed.watermark(at("10:11"));

    assertThat(feed.alerts).isEmpty();
  }

  @Test
  void theViewForgetsClosedTimeAndKeepsTheRest() {
    var records = new RecentRecords();
    List<Long> keys = new ArrayList<>();
    var builder = new ShardBatch.Builder();
    for (int number = 0; number < 30_000; number++) {
      builder.add(order("o" + number, number), new SourcePosition("topic-0", 0, Times.NONE));
      builder.flush(
          batch -> {
            ShardBatch.Cursor record = batch.cursor();
            record.next();
            keys.add(RecentRecords.key(batch.shard(), record));
            records.add(keys.get(keys.size() - 1), record);
          });
    }
    records.dropBefore(25_000);

    assertThat(records.keys()).isBetween(5_000L, 9_000L);
    assertThat(records.get(keys.get(0))).isEmpty();
    assertThat(records.get(keys.get(25_000))).containsExactly(order("o25000", 25_000));
  }

  @Test
  void aCouponBeforeTheDeadlineSparesAnOrderItsAlertAndTwoVersionsGiveOne() {
    var fully =
        new FeedTimeline(
            new Rules(600_000, 60_000, 30_000, Times.DAY, Rules.PaidWhen.FULLY_PAID), at("10:00"));
    var coupon =
        new Version(Version.Kind.UPDATE, at("10:00:05"), 1, FileState.NONE, Times.NONE, false);

    fully.send(
        order("a", at("10:00"), 120), order("b", at("10:00"), 120), payment("a", at("10:01")));
    fully.send(
        order("a", at("10:00"), 100).withVersion(coupon),
        order("b", at("10:00"), 100).withVersion(coupon));
    fully.watermark(at("10:10:01"));

    assertThat(fully.alerts).containsExactly("b UNPAID");
  }
}
