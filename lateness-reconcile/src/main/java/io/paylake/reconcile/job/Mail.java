package io.paylake.reconcile.job;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.reconcile.job.Parcel.Kind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What one task has received, and what it sends on. */
final class Mail {
  private static final int PARCEL_BYTES = 30 * 1024;

  private final List<Parcel> received = new ArrayList<>();
  private final Map<Kind, List<ByteWriter>> unsent = new EnumMap<>(Kind.class);
  private final Consumer<Parcel> output;

  Mail(Consumer<Parcel> output) {
    this.output = output;
  }

  void receive(Parcel parcel) {
    received.add(parcel);
  }

  List<Parcel> parcels(Kind kind) {
    return received.stream().filter(parcel -> parcel.kind() == kind).toList();
  }

  /** Calls {@code message} to read each received message of a kind. */
  void read(Kind kind, Consumer<ByteReader> message) {
    for (Parcel parcel : parcels(kind)) {
      for (ByteReader in = parcel.reader(); in.hasMore(); ) {
        message.accept(in);
      }
    }
  }

  /** Frees the received messages of a kind. */
  void discard(Kind kind) {
    received.removeIf(parcel -> parcel.kind() == kind);
  }

  /** Returns where to write one whole message for a task. */
  ByteWriter to(Kind kind, int task) {
    List<ByteWriter> byTask = unsent.computeIfAbsent(kind, unused -> new ArrayList<>());
    while (byTask.size() <= task) {
      byTask.add(new ByteWriter());
    }
    ByteWriter out = byTask.get(task);
    if (out.size() >= PARCEL_BYTES) {
      send(kind, task, out);
    }
    return out;
  }

  void flush() {
    unsent.forEach(
        (kind, byTask) -> {
          for (int task = 0; task < byTask.size(); task++) {
            send(kind, task, byTask.get(task));
          }
        });
  }

  private void send(Kind kind, int task, ByteWriter out) {
    if (out.size() > 0) {
      output.accept(new Parcel(kind, task, out.toByteArray()));
      out.clear();
    }
  }
}
