package io.paylake.formats.row;

import java.util.function.Supplier;

/** Takes what a format finds. Each call stands for one row read. */
public interface RowSink {

  /** What a row says has happened. */
  enum Change {
    /** Nothing: it is an event, or a row of an export. */
    NONE,
    /** A row was inserted. */
    INSERT,
    /** A row was updated, and the previous slots hold its earlier values. */
    UPDATE,
    /** A row was updated, and the log does not say from what. */
    BLIND_UPDATE,
    /** A row as it stood when the table was copied. */
    SNAPSHOT;

    public boolean isUpdate() {
      return this == UPDATE || this == BLIND_UPDATE;
    }
  }

  /**
   * The slots hold a row.
   *
   * @param raw gives bytes that hold this row and no other, should it be rejected
   */
  void row(Change change, Supplier<byte[]> raw);

  /** The row is neither a record nor a fault: a heartbeat, a repeated header. */
  void skip();

  /** A change log deleted a row. Only the envelope is in the slots. */
  default void delete() {
    skip();
  }

  /** A table in a file has ended, or its header has come again. */
  default void endOfTable() {}

  void reject(BadRecord fault, byte[] raw);
}
