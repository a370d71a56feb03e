/**
 * Kafka's own clients, for all that is done outside Flink's connector: asking, sampling, writing.
 */
package io.paylake.ingest.kafka;
