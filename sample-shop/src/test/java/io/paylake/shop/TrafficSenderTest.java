package io.paylake.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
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

    @Override
    public SampleFormat format() {
      return SampleFormat.CSV;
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
    return Traffic.shop().start(START).orders(5000).late(0.1).duplicates(0.2).dirty(0.05);
  }

  static Stream<Traffic> kinds() {
    return Stream.of(
        messy().build(),
        messy().rate(0.01).uuidIds(true).hotUser(0.5).build(),
        Traffic.plain().start(START).orders(5000).build());
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void theConstructedAnswerAgreesWithTheRules(Traffic traffic) {
    traffic
        .sales()
        .forEach(
            sale ->
                assertThat(sale.verdict())
                    .isEqualTo(Rules.DEFAULT.judge(sale.order(), sale.payments())));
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
    for (Input input : Input.values()) {
      TrafficSender.Sent sent = sender.sent(input);
      assertThat(recording.lines.stream().filter(line -> line.input() == input).count())
          .isEqualTo(sent.rows())
          .isEqualTo(
              (input == Input.ORDERS ? 5000 : Truth.of(traffic).payments())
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
