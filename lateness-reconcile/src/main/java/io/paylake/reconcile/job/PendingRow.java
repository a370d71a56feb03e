package io.paylake.reconcile.job;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;

/**
 * Where a deferred update stands: the index of its file among the pending ones, and its row there.
 */
record PendingRow(int file, int row) {
  void write(ByteWriter out) {
    out.writeUnsigned(file);
    out.writeUnsigned(row);
  }

  static PendingRow read(ByteReader in) {
    return new PendingRow(in.readSize(), in.readSize());
  }
}
