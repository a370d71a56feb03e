package io.paylake.join.interval;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.paylake.common.Counts;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Order;
import io.paylake.common.Reject;
import io.paylake.common.Verdict;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.ingest.element.Shards;
import io.paylake.warehouse.stream.OpenFigures.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntervalJoinTest {
  private JoinTimeline join;

  @BeforeEach
  void start() throws Exception {
    join = new JoinTimeline();
  }

  @AfterEach
  void leavesNothingInState() throws Exception {
    join.watermark(at("23:59"));
    assertThat(join.stateEntries()).isZero();
    join.close();
  }

  private List<String> verdicts() {
    return join.orders.stream().map(v -> v.order().orderId() + ":" + v.paidInTime()).toList();
  }

  private List<Fact> late() {
    return join.late.stream().map(LateRecord::fact).toList();
  }

  @Test
  void paymentAtTheDeadlineCountsAndAMillisecondLaterDoesNot() throws Exception {
    join.send(order("early", at("10:00")), order("just", at("10:00")), order("after", at("10:00")));
    join.send(payment("early", at("10:10")));
    join.watermark(at("10:10"));
    join.send(payment("just", at("10:10")), payment("after", at("10:10:00.001")));
    assertThat(join.stateEntries()).isPositive();
    join.watermark(at("10:22"));

    assertThat(verdicts()).containsExactlyInAnyOrder("early:true", "just:true", "after:false");
    assertThat(join.payments).hasSize(3);
    assertThat(late()).isEmpty();
  }

  @Test
  void copiesAreCountedAsDuplicates() throws Exception {
    join.send(order("o", at("10:00")), payment("o", at("10:01")));
    join.watermark(at("10:05"));
    join.send(order("o", at("10:00")), payment("o", at("10:01")));
    join.watermark(at("10:22"));

    assertThat(verdicts()).containsExactly("o:true");
    for (Input input : Input.values()) {
      assertThat(join.counts(input)).isEqualTo(new Counts(2, 1, 0, 1, 0, 0, 0));
    }
  }

  @Test
  void anOrderFarBehindTheWatermarkFindsThePaymentThatCameFirst() throws Exception {
    join.watermark(at("10:01"));
    join.send(payment("o", at("10:01")));
    join.watermark(at("10:09"));
    join.send(order("o", at("10:00")));
    join.watermark(at("10:10:40"));

    assertThat(verdicts()).containsExactly("o:true");
    assertThat(late()).isEmpty();
  }

  @Test
  void anOrderIsLateFromTheMillisecondAfterItsWait() throws Exception {
    join.watermark(at("10:10:30"));
    Order missed = order("missed", at("09:59:59.999"));
    join.send(order("made", at("10:00")), missed, payment("missed", at("10:10")));
    join.watermark(at("10:30"));

    assertThat(verdicts()).containsExactly("made:false");
    assertThat(join.payments).hasSize(1);
    assertThat(late()).containsExactly(missed);
    assertThat(join.late.get(0).watermark()).isEqualTo(at("10:10:30"));
    assertThat(join.late.get(0).position().offset()).isOne();
  }

  @Test
  void aDelayedPaymentWhoseOrderHasClosedIsLate() throws Exception {
    join.send(order("o", at("10:00")));
    join.watermark(at("10:11"));
    join.send(payment("o", at("10:09")));
    join.restart(3);
    join.watermark(at("10:30"));

    assertThat(verdicts()).containsExactly("o:false");
    assertThat(join.payments).isEmpty();
    assertThat(late()).containsExactly(payment("o", at("10:09")));
    assertThat(join.late.get(0).watermark()).isEqualTo(at("10:11"));
  }

  @Test
  void aSkewedPaymentOfTheHourBeforeCountsUntilThatHourIsSealed() throws Exception {
    join.send(order("o", at("11:00:30")));
    join.watermark(at("11:10:45"));
    join.send(payment("o", at("10:59:45")), payment("old", at("08:00")));
    join.watermark(at("11:11:30"));

    assertThat(verdicts()).containsExactly("o:true");
    assertThat(join.payments).containsExactly(payment("o", at("10:59:45")));
    assertThat(late()).containsExactly(payment("old", at("08:00")));
  }

  @Test
  void similarAndCollidingIdsStayApart() throws Exception {
    List<String> colliding = idsWithOneHash();
    join.send(order("007", at("10:00")), order("7", at("10:00")), order("8", at("10:00")));
    join.send(payment("7", "shared", at("10:01"), 1), payment("8", "shared", at("10:01"), 1));
    join.send(order(colliding.get(0), at("10:00")), order(colliding.get(1), at("10:08")));
    join.send(payment(colliding.get(1), at("10:09")));
    join.watermark(at("10:30"));

    assertThat(verdicts())
        .containsExactlyInAnyOrder(
            "007:false",
            "7:true",
            "8:true",
            colliding.get(0) + ":false",
            colliding.get(1) + ":true");
    assertThat(join.payments).hasSize(3);
  }

  /** Finds two ids that share a shard and an index entry. */
  private static List<String> idsWithOneHash() {
    Map<Integer, String> seen = new HashMap<>();
    for (long number = 1_000_000_000_000_000_000L; ; number++) {
      var out = new ByteWriter();
      out.writeText(Long.toString(number));
      long hash = Shards.hashOrderId(new ByteReader(out.toByteArray()));
      String other = Shards.of(hash) == 0 ? seen.put((int) hash, Long.toString(number)) : null;
      if (other != null) {
        return List.of(other, Long.toString(number));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void conflictingCopiesHaveOneWinnerInEitherOrder(boolean reversed) throws Exception {
    var copies =
        List.of(order("o", at("10:00"), 5), order("o", at("10:00"), 9), order("o", at("10:03"), 1));
    for (int index = 0; index < 3; index++) {
      join.send(copies.get(reversed ? 2 - index : index));
    }
    join.watermark(at("10:30"));

    assertThat(join.orders).extracting(Verdict::order).containsExactly(copies.get(0));
    assertThat(join.rejects).extracting(Reject::conflict).isEqualTo(copies.subList(1, 3));
  }

  @Test
  void aRestoreKeepsTheWatermark() throws Exception {
    join.send(order("o", at("10:30")));
    join.watermark(at("11:12"));
    join.restart(2);
    join.send(order("o", at("10:30")), payment("o", at("10:31")));

    assertThat(verdicts()).containsExactly("o:false");
    assertThat(late()).hasSize(2);
  }

  @Test
  void oneOrderTakesAMillionPayments() throws Exception {
    join.send(order("o", at("10:00")));
    for (int thousand = 0; thousand < 1_000; thousand++) {
      int first = thousand * 1_000;
      long start = at("10:00");
      join.send(
          IntStream.range(first, first + 1_000)
              .mapToObj(index -> payment("o", "p" + index, start + index / 2, 2))
              .toArray(Fact[]::new));
    }
    join.watermark(at("10:30"));

    assertThat(join.orders.get(0).paidAmount()).isEqualTo("2000000.0000");
    assertThat(join.orders.get(0).paymentId()).isEqualTo("p0");
    assertThat(join.payments.size()).isEqualTo(1_000_000);
  }

  @Test
  void openRecordsAreCountedOnceAsTheyStandUntilTheyAreStored() throws Exception {
    join.send(order("a", at("10:00")), order("a", at("10:00")), order("b", at("10:00:30")));
    join.send(order("c", at("10:20")), payment("a", at("10:01")), payment("a", at("10:01")));
    join.restart(2);

    assertThat(join.openFigures().orders())
        .extracting(Row::minute, Row::records, Row::successes)
        .containsExactlyInAnyOrder(tuple(at("10:00"), 2L, 1L), tuple(at("10:20"), 1L, 0L));
    assertThat(join.openFigures().attempts()).extracting(Row::records).containsExactly(1L);

    join.watermark(at("10:22"));
    assertThat(join.orders).hasSize(2);
    assertThat(join.openFigures().orders()).extracting(Row::minute).containsExactly(at("10:20"));
    assertThat(join.openFigures().attempts()).isEmpty();
  }

  @Test
  void manyOpenRecordsAreCountedFromASample() throws Exception {
    int orders = (int) OpenRecordsCensus.MOST_RECORDS + 1;
    join.send(
        IntStream.range(1, orders).mapToObj(n -> order("o" + n, at("10:00"))).toArray(Fact[]::new));
    assertThat(join.openFigures().sampled()).isFalse();

    join.send(order("one more", at("10:00")));

    assertThat(join.openFigures().sampled()).isTrue();
    assertThat(join.openFigures().orders().get(0).records()).isCloseTo(orders, withinPercentage(1));
  }
}
