package io.paylake.common.config;

import io.paylake.common.Input;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How an input's event time advances.
 *
 * @param marker for each source field, the values that make a record a marker; all must match
 * @param generatorClass the user's own generator, for {@link Strategy#CUSTOM}
 */
public record WatermarkConfig(
    Strategy strategy,
    long maxDelayMillis,
    long idleAfterMillis,
    long emitIntervalMillis,
    Map<String, List<String>> marker,
    @Nullable String generatorClass)
    implements Serializable {

  static final List<String> KEYS =
      List.of("strategy", "max-delay", "idle-after", "emit-interval", "marker", "class");

  /** The rule that turns a partition's records into its watermark. */
  public enum Strategy {
    BOUNDED,
    MONOTONOUS,
    PUNCTUATED,
    HYBRID,
    CUSTOM
  }

  static WatermarkConfig read(Section section, Input input) {
    section.allowOnly(KEYS);
    Strategy usual =
        switch (input) {
          case ORDERS -> Strategy.BOUNDED;
          case PAYMENTS -> Strategy.MONOTONOUS;
        };
    Strategy strategy = section.choice("strategy", section.has("class") ? Strategy.CUSTOM : usual);
    boolean delays = strategy == Strategy.BOUNDED || strategy == Strategy.HYBRID;
    boolean marks = strategy == Strategy.PUNCTUATED || strategy == Strategy.HYBRID;
    String name = Config.spelling(strategy);
    if (section.has("max-delay") && !delays) {
      throw section.error("max-delay", "has no effect on " + name + ". Set strategy: bounded.");
    }
    Section markerSection = section.section("marker");
    if (marks == markerSection.keys().isEmpty()) {
      throw section.error(
          "marker",
          marks
              ? "is required by " + name + ", as in marker: {status: COMPLETED}."
              : "needs strategy: punctuated or hybrid.");
    }
    if (section.has("class") && strategy != Strategy.CUSTOM) {
      throw section.error("class", "needs strategy: custom.");
    }
    // The join takes a reader that it has not heard for 5 s to have a backlog.
    if (section.millis("emit-interval", 0) > 2_000) {
      throw section.mustBe("emit-interval", "at most 2s");
    }

    return new WatermarkConfig(
        strategy,
        delays ? section.millis("max-delay", 5_000) : 0,
        section.positiveMillis("idle-after", 30_000),
        section.positiveMillis("emit-interval", 200),
        FieldNames.readCondition(markerSection),
        strategy == Strategy.CUSTOM ? section.text("class") : null);
  }
}
