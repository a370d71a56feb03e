package io.paylake.feed.alert;

import org.jspecify.annotations.Nullable;

/** The attempts that have one value of one dimension or, where both are null, all attempts. */
record Segment(@Nullable String dimension, @Nullable String value) {
  static final Segment ALL = new Segment(null, null);
}
