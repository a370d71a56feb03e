package io.paylake.bench.live;

import io.paylake.common.Input;
import io.paylake.shop.Destination;
import io.paylake.shop.SampleFormat;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Holds each record until the wall clock reaches its arrival. */
record Paced(Destination destination) implements Destination {
  @Override
  public SampleFormat format() {
    return destination.format();
  }

  @Override
  public void send(Input input, String orderId, long arrival, byte[] record) {
    while (System.currentTimeMillis() < arrival) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
    }
    destination.send(input, orderId, arrival, record);
  }

  @Override
  public void flush() {
    destination.flush();
  }

  @Override
  public void close() {
    destination.close();
  }
}
