package io.paylake.ingest.decode;

import io.paylake.ingest.decode.row.BadRecord;
import io.paylake.ingest.decode.row.RowSink;
import io.paylake.ingest.decode.row.Slots;
import io.paylake.ingest.decode.row.Value;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;

/** Notes which fields the rows have. */
final class FieldCensus implements RowSink {
  private final Slots slots = new Slots();
  private final Set<String> fields = new LinkedHashSet<>();
  private long rows;

  FieldCensus() {
    slots.current().wantAll();
  }

  Slots slots() {
    return slots;
  }

  Set<String> fields() {
    return fields;
  }

  long rows() {
    return rows;
  }

  @Override
  public void row(Change change, Supplier<byte[]> raw) {
    rows++;
    for (Value value : slots.current().values()) {
      if (value.kind() != Value.Kind.ABSENT) {
        fields.add(value.path());
      }
    }
  }

  @Override
  public void skip() {}

  @Override
  public void reject(BadRecord fault, byte[] raw) {}
}
