package io.paylake.common;

/**
 * Where a record was read.
 *
 * @param partition {@code topic-partition}, or a file's path
 * @param offset the Kafka offset, or the line or row number counted from 1
 * @param sourceTime the Kafka timestamp, or {@link Times#NONE}
 */
public record SourcePosition(String partition, long offset, long sourceTime) {

  public static final SourcePosition UNKNOWN = new SourcePosition("", Long.MIN_VALUE, Times.NONE);

  /** Returns the topic of a position in Kafka. */
  public String topic() {
    return topicOf(partition);
  }

  /** Returns a Kafka partition's name without its number. */
  public static String topicOf(String partition) {
    return partition.substring(0, Math.max(0, partition.lastIndexOf('-')));
  }
}
