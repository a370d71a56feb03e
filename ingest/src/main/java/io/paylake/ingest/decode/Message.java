package io.paylake.ingest.decode;

import io.paylake.common.SourcePosition;
import org.jspecify.annotations.Nullable;

/** A Kafka message that was taken as a sample. */
@SuppressWarnings("ArrayRecordComponent")
public record Message(byte @Nullable [] key, byte @Nullable [] value, SourcePosition position) {}
