package io.paylake.feed.publish;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Dimensions;
import io.paylake.common.Times;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.MinuteMetrics.Group;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.Config;
import io.paylake.feed.FeedReader;
import io.paylake.feed.publish.FeedPublisher.AlertStatus;
import io.paylake.warehouse.Configs;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FeedWriterTest {
  private final FeedReader topic = new FeedReader();

  @TempDir Path folder;

  @AfterEach
  void close() {
    topic.close();
  }

  /** A compacted topic keeps the last value of a key only if its bytes stay the same. */
  @Test
  void keysHaveTheBytesThatConsumersRelyOn() {
    try (FeedWriter feed = open()) {
      feed.alert(Rules.DEFAULT.judge(order("o\"1", at("10:00")), List.of()), AlertStatus.UNPAID);
      feed.user(at("10:00"), "u1", 3, false);
      feed.minute(
          new Group(at("10:00"), "EUR", Dimensions.of("north", null, "app")), Sums.ZERO, null);
      feed.payments(new Group(at("10:05"), null, Dimensions.NONE), Sums.ZERO, true);
      feed.flush();
    }

    assertThat(String.join("\n", topic.byKey().keySet()))
        .isEqualTo(
            """
            {"type":"unpaid_alerts","order_id":"o\\"1"}
            {"type":"unpaid_by_user","minute":"2026-03-02T10:00:00.000Z","user_id":"u1"}
            {"type":"order_metrics","minute":"2026-03-02T10:00:00.000Z","currency":"EUR",\
            "dimensions":{"channel":"app","region":"north"}}
            {"type":"payments_5min","window_start":"2026-03-02T10:05:00.000Z","currency":null}""");
  }

  @Test
  void attemptsAreSentOnlyWithFailedWhenAndByThePaymentsDimensions() {
    var row =
        new AttemptMetrics(
            new Group(at("10:00"), "EUR", Dimensions.of("acme")),
            3,
            1,
            BigDecimal.TEN,
            BigDecimal.ONE);
    String yaml =
        "{orders: {files: o.csv, dimensions: [region]}, payments: {files: p.csv, dimensions: [provider], %s}, warehouse: {path: w}, live: {kafka: %s}}";
    for (String setting : List.of("", "failed-when: {status: failed}")) {
      try (FeedWriter feed =
          FeedWriter.open(
              Config.parse(
                  yaml.formatted(setting, topic.yaml()), folder.resolve("c.yaml"), Map.of()))) {
        feed.attempts(row, false);
        feed.flush();
      }
    }

    assertThat(
            topic.history(
                "attempt_metrics",
                "succeeded",
                "failed",
                "succeeded_amount",
                "failed_amount",
                "final"))
        .containsExactly("3,1,10,1,false");
    assertThat(topic.byKey().keySet())
        .containsExactly(
"""
{"type":"attempt_metrics","minute":"2026-03-02T10:00:00.000Z","currency":"EUR","dimensions":{"provider":"acme"}}""");
  }

  @Test
  void aRestartedWriterRecallsWhatItMayHaveToTakeBack() {
    try (FeedWriter feed = open()) {
      feed.alert(Rules.DEFAULT.judge(order("o1", at("10:00")), List.of()), AlertStatus.UNPAID);
      feed.user(at("10:00"), "u1", 3, false);
      feed.flush();
    }

    assertThat(recall(0)).containsExactly("o1", "u1 at 2026-03-02T10:00:00Z");
    assertThat(recall(System.currentTimeMillis() + Times.HOUR)).isEmpty();
  }

  private List<String> recall(long since) {
    List<String> keys = new ArrayList<>();
    try (FeedWriter feed = open()) {
      feed.recall(
          since,
          new FeedWriter.Memory() {
            @Override
            public void alerted(String orderId) {
              keys.add(orderId);
            }

            @Override
            public void listed(long minute, String userId) {
              keys.add(userId + " at " + Times.format(minute));
            }
          });
    }
    return keys;
  }

  private FeedWriter open() {
    return FeedWriter.open(
        Configs.withDimensions(
            folder, "[region, tier, channel]", "live: {kafka: " + topic.yaml() + "}"));
  }
}
