package io.paylake.formats.row;

import java.util.function.Supplier;

/** Takes what a format finds. Each call stands for one row read. */
public interface RowSink {

  /** What a row says has happened. */
  enum Change {
    /** An event, or a row that was inserted. */
    INSERT,
    /** A row was updated, and the previous slots hold its earlier values. */
    UPDATE,
    /** A row was updated, and the log does not say from what. */
    BLIND_UPDATE,
    /** A row as it stood when the table was copied. */
    SNAPSHOT
  }

  /**
   * The slots hold a row.
   *
   * @param raw gives bytes that hold this row and no other, should it be rejected
   */
  void row(Change change, Supplier<byte[]> raw);

  /** The row is neither a record nor a fault: a delete, a heartbeat, a repeated header. */
  void skip();

  void reject(BadRecord fault, byte[] raw);
}
