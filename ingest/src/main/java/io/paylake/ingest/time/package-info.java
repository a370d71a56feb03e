/**
 * Event time, from a partition's records to the join's watermark: {@code PartitionClock} for one
 * partition, {@code ReaderWatermark} for a reader, {@code InputClock} for an input and {@code
 * EventClock} for both. Every subtask of the join gets the same reader watermarks, so they agree
 * without talking to each other. Time is always passed in.
 */
package io.paylake.ingest.time;
