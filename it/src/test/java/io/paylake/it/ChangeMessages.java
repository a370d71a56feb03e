package io.paylake.it;

/**
 * Spells changes as Debezium does for PostgreSQL with no schema: an update has no earlier values.
 */
public final class ChangeMessages {

  private ChangeMessages() {}

  /** Returns a change that was committed at a time, and lies at a position in the log. */
  public static String change(String op, String row, long committedAt, long position) {
    return "{\"before\":null,\"after\":%s,\"source\":{\"ts_ms\":%d,\"lsn\":%d,\"snapshot\":\"%s\"},\"op\":\"%s\"}"
        .formatted(
            op.equals("d") ? "null" : "{" + row.replace('\'', '"') + "}",
            committedAt,
            position,
            op.equals("r"),
            op);
  }

  /** Returns a change whose place in the log follows from its time. */
  public static String change(String op, String row, long committedAt) {
    return change(op, row, committedAt, committedAt);
  }
}
