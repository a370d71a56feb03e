package io.paylake.feed.alert;

import static io.paylake.common.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Input;
import io.paylake.feed.alert.AlertJournal.Entry;
import io.paylake.feed.alert.Incident.Kind;
import io.paylake.ingest.evidence.SilentPartition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutboxTest {
  private static final Incident FALL =
      new Incident(
              Kind.SUCCESS_RATE,
              0,
              1,
              new Incident.Fall(new Segment("provider", "a"), new Trials(1, 20), 0.85, null),
              List.of(),
              null)
          .ended(new Incident.End(9, new Trials(80, 90), true));

  @TempDir private Path folder;
  private TestWebhook webhook;
  private AlertJournal journal;

  @BeforeEach
  void start() throws IOException {
    webhook = new TestWebhook();
    journal = new AlertJournal(new org.apache.flink.core.fs.Path(folder.resolve("a").toUri()));
  }

  @AfterEach
  void stop() {
    webhook.close();
  }

  private static Incident silence(long time) {
    var partition = new SilentPartition(Input.ORDERS, "orders-0", 0, true);
    return new Incident(Kind.SILENCE, 0, time, null, List.of(partition), null);
  }

  private Outbox open() {
    var client = new Webhook(webhook.url(), Duration.ofSeconds(2));
    return new Outbox(journal, journal.read(), client, Incident::id, Duration.ofMillis(10));
  }

  @ParameterizedTest
  @ValueSource(ints = {503, 429, 404, 302, TestWebhook.HANG})
  void messagesAreSentAgainUntilTakenAndStayInOrder(int trouble) {
    webhook.status = trouble;
    try (Outbox outbox = open()) {
      outbox.caughtUp();
      outbox.announce(1, List.of(FALL), List.of());
      await(() -> assertThat(webhook.requests).hasPositiveValue());
      outbox.announce(2, List.of(silence(2)), List.of(silence(2)));
      webhook.status = 200;
      await(() -> assertThat(outbox.unsent()).isZero());
    }

    assertThat(webhook.taken).containsExactly("success-rate-1", "silence-2");
    assertThat(journal.read()).isEqualTo(new Entry(2, List.of(silence(2)), List.of()));
  }

  @Test
  void aMessageThatIsRefusedForItsBodyHoldsUpNoOther() {
    webhook.status = 400;
    try (Outbox outbox = open()) {
      outbox.caughtUp();
      outbox.announce(2, List.of(FALL, silence(2)), List.of());
      await(() -> assertThat(outbox.unsent()).isZero());
    }

    assertThat(webhook.requests).hasValue(2);
  }

  @Test
  void messagesWaitInTheJournalUntilARunCatchesUpAndTheOldestGiveWay() {
    List<Incident> many = IntStream.range(0, 150).mapToObj(OutboxTest::silence).toList();
    try (Outbox replay = open()) {
      replay.announce(1, many, List.of());
      replay.announce(2, List.of(FALL), List.of());
    }
    assertThat(webhook.requests).hasValue(0);
    assertThat(journal.read().unsent()).hasSize(Outbox.MOST_UNSENT).endsWith(FALL);

    try (Outbox live = open()) {
      live.caughtUp();
      await(() -> assertThat(webhook.taken).startsWith("silence-51").endsWith("success-rate-1"));
    }
  }

  @Test
  void anEntryThatWasCutShortLeavesTheOneBefore() throws IOException {
    var entry = new Entry(2, List.of(silence(2)), List.of(FALL));
    journal.write(entry);
    Files.writeString(folder.resolve("a/journal-000000000002.json"), "{\"time\":3,\"open\":[");

    assertThat(journal.read()).isEqualTo(entry);
    journal.write(Entry.EMPTY);
    assertThat(folder.resolve("a").toFile().list()).containsExactly("journal-000000000003.json");
  }

  @Test
  void aJournalThatCannotBeWrittenStopsNoMessage() throws IOException {
    Files.writeString(folder.resolve("a"), "not a folder");
    try (Outbox outbox = open()) {
      outbox.caughtUp();
      outbox.announce(1, List.of(FALL), List.of());
      await(() -> assertThat(webhook.taken).containsExactly("success-rate-1"));
    }
  }

  @Test
  void aFailureIsDescribedWithoutTheUrl() throws InterruptedException {
    var client = new Webhook(webhook.url(), Duration.ofSeconds(10));
    webhook.close();

    assertThat(client.post("{}"))
        .isEqualTo(new Webhook.Answer.Failed("ConnectException", Duration.ZERO));
  }
}
