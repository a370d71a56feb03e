package io.paylake.formats;

import io.paylake.common.SourcePosition;
import io.paylake.common.config.MappingConfig;
import io.paylake.common.config.SchemaSource;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka message.
 *
 * @param frame the header in which Confluent's serializers may name the value's schema
 */
@SuppressWarnings("ArrayRecordComponent")
public record KafkaMessage(
    byte @Nullable [] key,
    byte @Nullable [] value,
    byte @Nullable [] frame,
    SourcePosition position) {
  /**
   * Returns the value as a mapping reads it. For a registry it has its frame in front, so that a
   * reject keeps that too.
   */
  public byte @Nullable [] valueFor(MappingConfig mapping) {
    return frame != null && value != null && mapping.schema() instanceof SchemaSource.Registry
        ? ArrayUtils.addAll(frame, value)
        : value;
  }
}
