package io.paylake.shop;

import io.paylake.common.Input;

/** Where generated records go. */
public interface Destination extends AutoCloseable {
  SampleFormat format();

  /**
   * Takes one record.
   *
   * @param arrival when the record reaches the source, on the clock of event time; never decreases
   */
  void send(Input input, String orderId, long arrival, byte[] record);

  /** Returns once readers can see everything sent. */
  void flush();

  @Override
  void close();
}
