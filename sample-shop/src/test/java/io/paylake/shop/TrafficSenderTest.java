package io.paylake.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.common.answer.Rules;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TrafficSenderTest {
  private static final long START = Instant.parse("2025-06-02T09:00:00Z").toEpochMilli();

  private record Line(Input input, long arrival, String text) {
    long time() {
      return Long.parseLong(text.substring(text.lastIndexOf(',') + 1));
    }
  }

  private static final class Recording implements Destination {
    final List<Line> lines = new ArrayList<>();
    private final SampleFormat format;

    Recording() {
      this(SampleFormat.CSV);
    }

    Recording(SampleFormat format) {
      this.format = format;
    }

    @Override
    public SampleFormat format() {
      return format;
    }

    @Override
    public void send(Input input, String orderId, long arrival, byte[] record) {
      lines.add(new Line(input, arrival, new String(record, UTF_8)));
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }

  private static List<Line> play(Traffic traffic) {
    var recording = new Recording();
    new TrafficSender(traffic, recording).play();
    return recording.lines;
  }

  private static Traffic.Builder messy() {
    return Traffic.shop()
        .withSetbacks()
        .start(START)
        .orders(5000)
        .late(0.1)
        .duplicates(0.2)
        .dirty(0.05);
  }

  private static Order asSent(Sale sale) {
    return (Order)
        sale.order().withVersion(Version.at(Version.Kind.UPDATE, sale.checkout().cancelledAt()));
  }

  static Stream<Traffic> kinds() {
    return Stream.of(
        messy().build(),
        messy().rate(0.01).uuidIds(true).hotUser(0.5).build(),
        messy().failures(Traffic.MOST_FAILURES).cancellations(1).window(1000, 0).build(),
        messy().failures(0).cancellations(0).build(),
        Traffic.plain().start(START).orders(5000).failures(0.2).build(),
        Traffic.plain().start(START).orders(5000).build());
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void theConstructedAnswerAgreesWithTheRules(Traffic traffic) {
    var rules =
        new Rules(traffic.window(), traffic.skew(), 0, Times.DAY, Rules.PaidWhen.ANY_PAYMENT);
    traffic
        .sales()
        .forEach(
            sale ->
                assertThat(sale.verdict())
                    .isEqualTo(
                        TruthComparison.answerIn(rules.judge(asSent(sale), sale.attempts()))));
    assertThat(traffic.sales().map(Sale::orderId).distinct()).hasSize(5000);
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void sendsEveryRecordInOrderOfArrivalAndCountsTheExtraOnes(Traffic traffic) {
    var recording = new Recording();
    var sender = new TrafficSender(traffic, recording);
    sender.play();

    assertThat(recording.lines.stream().map(Line::arrival).toList()).isSorted();
    assertThat(recording.lines).allMatch(line -> line.arrival() < traffic.end());
    Truth truth = Truth.of(traffic);
    for (Input input : Input.values()) {
      TrafficSender.Sent sent = sender.sent(input);
      assertThat(recording.lines.stream().filter(line -> line.input() == input).count())
          .isEqualTo(sent.rows())
          .isEqualTo(
              (input == Input.ORDERS
                      ? 5000 + truth.cancelled()
                      : truth.payments() + truth.failedAttempts())
                  + sent.duplicates()
                  + sent.dirty());
    }
  }

  @Test
  void theSeedFixesEveryByteHoweverThePlayIsDivided() {
    var stepwise = new Recording();
    var sender = new TrafficSender(messy().build(), stepwise);
    long until = START;
    while (sender.playUntil(until)) {
      until += 7_777;
    }

    assertThat(stepwise.lines).isEqualTo(play(messy().build()));
    assertThat(stepwise.lines.equals(play(messy().seed(2).build()))).isFalse();
  }

  @Test
  void theShopRetriesUnderOneIdAndResendsFailures() {
    Traffic traffic = messy().build();

    assertThat(traffic.sales().map(Sale::attempts))
        .anyMatch(
            attempts ->
                attempts.stream().map(Payment::failed).toList().equals(List.of(true, true, false))
                    && attempts.stream().map(Payment::paymentId).distinct().count() == 1);
    List<String> failures =
        play(messy().dirty(0).build()).stream()
            .map(Line::text)
            .filter(text -> text.contains(",FAILED,"))
            .toList();
    assertThat(Set.copyOf(failures))
        .hasSize((int) Truth.of(traffic).failedAttempts())
        .hasSizeLessThan(failures.size());
  }

  @Test
  void oneProviderFailsEveryAttemptInItsOutageAndNoOtherDoes() {
    Traffic traffic = messy().rate(1).build();
    ProviderOutage outage = ProviderOutage.in(traffic);

    Map<Boolean, List<Payment>> byHit =
        traffic
            .sales()
            .flatMap(sale -> sale.attempts().stream())
            .collect(
                Collectors.partitioningBy(
                    each -> outage.hits(each.dimensions().get(0), each.time())));

    assertThat(byHit.get(true))
        .hasSizeGreaterThan(100)
        .allMatch(each -> ProviderOutage.FAILURE.equals(each.failureCode()));
    assertThat(byHit.get(false))
        .noneMatch(each -> ProviderOutage.FAILURE.equals(each.failureCode()));
  }

  @Test
  void failuresAddTheirShareToThePlainWorkloadAndChangeNoPayment() {
    Traffic.Builder plain = Traffic.plain().start(START).orders(20_000);
    Traffic usual = plain.build();
    Traffic failing = plain.failures(0.2).build();
    Truth truth = Truth.of(failing);

    assertThat((double) truth.failedAttempts() / (truth.failedAttempts() + truth.payments()))
        .isCloseTo(0.2, within(0.01));
    assertThat(failing.sales().map(Sale::payments).toList())
        .isEqualTo(usual.sales().map(Sale::payments).toList());
  }

  /** Benchmarks are compared with figures that were measured on these bytes. */
  @ParameterizedTest
  @CsvSource({"JSON, false, 1409073528", "JSON, true, 3945157884", "CSV, false, 3968087525"})
  void thePlainProfileKeepsItsBytes(SampleFormat format, boolean uuidIds, long checksum) {
    var recording = new Recording(format);
    Traffic.Builder plain = Traffic.plain().start(START).orders(5000).uuidIds(uuidIds);
    new TrafficSender(plain.late(0.1).duplicates(0.2).dirty(0.05).build(), recording).play();

    var sum = new CRC32();
    recording.lines.forEach(line -> sum.update(line.text().getBytes(UTF_8)));
    assertThat(sum.getValue()).isEqualTo(checksum);
  }

  @Test
  void thePlainProfileKeepsItsConfiguration() {
    assertThat(SampleConfig.forFiles(SampleFormat.JSON, Traffic.plain().build()))
        .isEqualTo(
            """
            orders:
              files: orders.jsonl
              dimensions: [region]
            payments:
              files: payments.jsonl
            window: 10m
            warehouse: {path: ./warehouse}
            """);
  }

  @Test
  void thePlainProfileIsTheBenchmarksWorkload() {
    Traffic traffic = Traffic.plain().start(START).orders(60_000).build();
    Truth truth = Truth.of(traffic);
    List<Line> lines = play(traffic);
    List<Line> orders = lines.stream().filter(line -> line.input() == Input.ORDERS).toList();

    assertThat(traffic.durationMillis()).isEqualTo(Times.MINUTE);
    assertThat(truth.paidInTime()).isCloseTo(42_000, within(500L));
    assertThat(truth.paidLater()).isCloseTo(6_000, within(300L));
    assertThat(orders).allMatch(line -> line.text().indexOf(',') == 9);
    assertThat(orders).allMatch(line -> line.arrival() - line.time() < 4000);
    assertThat(orders.stream().filter(line -> line.arrival() > line.time()).count())
        .isCloseTo(18_000, within(500L));
    assertThat(lines)
        .allMatch(line -> line.input() == Input.ORDERS || line.arrival() == line.time());
  }
}
