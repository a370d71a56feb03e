package io.paylake.feed.publish;

/** A destination that keeps the order of each key's messages, or at least the last of them. */
interface FeedSink extends AutoCloseable {
  /** Queues a message. It waits while the queue is full. */
  void send(FeedMessage message);

  /** Returns once the destination has stored all that was sent. */
  void flush();

  /** Reports the keys that were published since a wall time. */
  void recall(long since, FeedWriter.Memory memory);

  /** Drops what was not flushed. */
  @Override
  void close();
}
