/**
 * The Flink sources. Flink's connectors fetch the records and keep the positions; the readers here
 * add event time for each partition and send batches. No source ever ends: a bounded run stops
 * reading, and is then stopped with a savepoint.
 */
package io.paylake.ingest.source;
