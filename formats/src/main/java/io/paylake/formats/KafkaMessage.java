package io.paylake.formats;

import io.paylake.common.SourcePosition;
import org.jspecify.annotations.Nullable;

/** A Kafka message that was taken as a sample. */
@SuppressWarnings("ArrayRecordComponent")
public record KafkaMessage(
    byte @Nullable [] key, byte @Nullable [] value, SourcePosition position) {}
