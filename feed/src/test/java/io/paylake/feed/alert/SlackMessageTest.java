package io.paylake.feed.alert;

import static io.paylake.common.Facts.at;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.feed.alert.Incident.Kind;
import io.paylake.ingest.evidence.SilentPartition;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SlackMessageTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private static JsonNode body(Incident incident) throws IOException {
    var message = new SlackMessage(new AlertText(2 * Times.MINUTE, ZoneId.of("Europe/Berlin")));
    return JSON.readTree(message.bodyOf(incident));
  }

  private static Incident fall(Kind kind, Segment segment, String code) {
    var fall = new Incident.Fall(segment, new Trials(1, 24), 0.85123, code);
    return new Incident(kind, at("10:00"), at("10:00:25"), fall, List.of(), null);
  }

  @Test
  void aFallIsToldInWordsAndInFields() throws IOException {
    Incident incident = fall(Kind.SUCCESS_RATE, new Segment("provider", "adyen"), "timeout");
    JsonNode body = body(incident);

    assertThat(body.get("text").asText())
        .isEqualTo(
            "The success rate of provider \"adyen\" has fallen to 4.2%, from 85.1%. Since"
                + " 2026-03-02 11:00:00 CET, 1 of 24 first attempts succeeded. The commonest"
                + " failure code is \"timeout\".");
    assertThat(body.get("incident"))
        .isEqualTo(
            JSON.readTree(
                """
                {"id":"success-rate-1772445625000","kind":"success-rate","status":"open",
                 "since":"2026-03-02T10:00:00Z","detected_at":"2026-03-02T10:00:25Z",
                 "ended_at":null,"dimension":"provider","value":"adyen","succeeded":1,"total":24,
                 "rate":0.0417,"usual_rate":0.8512,"failure_code":"timeout"}
                """));
    JsonNode end = body(incident.ended(new Incident.End(at("10:12"), new Trials(84, 100), true)));
    assertThat(end.get("text").asText())
        .isEqualTo(
            "Resolved: the success rate of provider \"adyen\" is back at 84.0%, after 12m. It was"
                + " 85.1% before.");
    assertThat(end.at("/incident/id")).isEqualTo(body.at("/incident/id"));
  }

  @Test
  void anIncidentThatExpiresClaimsNoRate() throws IOException {
    Incident incident = fall(Kind.EARLY_PAY_RATE, Segment.ALL, null);
    JsonNode end = body(incident.ended(new Incident.End(at("23:00"), Trials.NONE, false)));

    assertThat(body(incident).get("text").asText()).endsWith("orders were paid within 2m.");
    assertThat(end.at("/incident/status").asText()).isEqualTo("expired");
    assertThat(end.at("/incident/rate").isNull()).isTrue();
  }

  @Test
  void aUsersTextMentionsNobodyAndFormatsNothing() throws IOException {
    String value = "<!channel> *a* & <https://example.com|b>\n@here %s";
    JsonNode body = body(fall(Kind.SUCCESS_RATE, new Segment("provider", value), "<@U1>"));

    assertThat(body.get("text").asText())
        .contains("&lt;!channel&gt; *a* &amp; &lt;https://example.com|b&gt; @", "here %s")
        .doesNotContain("<", ">", "\n", "@here", "@U1");
    assertThat(body.get("mrkdwn").asBoolean(true)).isFalse();
    assertThat(body.at("/blocks/0/text/type").asText()).isEqualTo("plain_text");
    assertThat(body.at("/blocks/0/text/text")).isEqualTo(body.get("text"));
    assertThat(body.at("/incident/value").asText()).isEqualTo(value);
  }

  @Test
  void aSilenceOfManyPartitionsFitsInOneOfSlacksSections() throws IOException {
    List<SilentPartition> silent =
        IntStream.range(0, 500)
            .mapToObj(n -> new SilentPartition(Input.PAYMENTS, "&".repeat(900) + n, 0, true))
            .toList();
    JsonNode body = body(new Incident(Kind.SILENCE, at("10:00"), at("10:01"), null, silent, null));

    assertThat(body.get("text").asText())
        .startsWith("The payments have gone silent on ")
        .contains(" and 496 more. No usable record has come for 60s")
        .hasSizeLessThan(3_000);
  }
}
