/**
 * Event time, from a partition's records to the join's watermark: the strategies, the rule for
 * idleness, and the clock that combines every reader's pulse. Time is always passed in.
 */
package io.paylake.ingest.time;
