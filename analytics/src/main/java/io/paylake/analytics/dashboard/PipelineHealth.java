package io.paylake.analytics.dashboard;

/** What {@code status} says of the pipeline, as a word and as a sentence. */
public record PipelineHealth(boolean healthy, String cause, String sentence) {}
