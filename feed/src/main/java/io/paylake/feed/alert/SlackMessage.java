package io.paylake.feed.alert;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.ingest.evidence.SilentPartition;
import java.util.regex.Pattern;

/** The body for Slack's incoming webhooks, with the figures under {@code incident} for programs. */
record SlackMessage(AlertText words) {
  /** Line breaks, controls, marks of direction, and halves of a character that was cut. */
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

  private static final String ZERO_WIDTH_SPACE = Character.toString(0x200B);

  String bodyOf(Incident incident) {
    String text = literal(words.of(incident));
    ObjectNode body = JsonNodeFactory.instance.objectNode();
    body.put("text", text).put("mrkdwn", false).put("unfurl_links", false);
    ObjectNode section = body.putArray("blocks").addObject().put("type", "section");
    section.putObject("text").put("type", "plain_text").put("text", text).put("emoji", false);
    addFields(incident, body.putObject("incident"));
    return body.toString();
  }

  /** Services that copy Slack's format also take a bare {@code @channel} for a mention. */
  private static String literal(String text) {
    return INVISIBLE
        .matcher(text)
        .replaceAll(" ")
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("@", "@" + ZERO_WIDTH_SPACE);
  }

  private static void addFields(Incident incident, ObjectNode fields) {
    Incident.End end = incident.end();
    fields
        .put("id", incident.id())
        .put("kind", Config.spelling(incident.kind()))
        .put("status", end == null ? "open" : end.recovered() ? "resolved" : "expired")
        .put("since", Times.format(incident.since()))
        .put("detected_at", Times.format(incident.detectedAt()))
        .put("ended_at", end == null ? null : Times.format(end.time()));
    Incident.Fall fall = incident.fall();
    if (fall == null) {
      ArrayNode partitions = fields.putArray("partitions");
      for (SilentPartition each : incident.silent()) {
        partitions.addObject().put("input", each.input().label()).put("name", each.name());
      }
      return;
    }
    Trials trials = end == null ? fall.trials() : end.trials();
    fields
        .put("dimension", fall.segment().dimension())
        .put("value", fall.segment().value())
        .put("succeeded", trials.succeeded())
        .put("total", trials.total())
        .put("rate", trials.total() == 0 ? null : Double.valueOf(rounded(trials.rate())))
        .put("usual_rate", rounded(fall.usualRate()))
        .put("failure_code", fall.failureCode());
  }

  private static double rounded(double rate) {
    return Math.round(rate * 10_000) / 10_000.0;
  }
}
