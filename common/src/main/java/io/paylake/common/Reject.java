package io.paylake.common;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A record that could not be used: a row of {@code rejects}.
 *
 * @param reason a short, stable word to group by, such as {@code malformed} or {@code bad-time}
 * @param field the source field at fault
 * @param detail a sentence that gives the value and the next step
 * @param raw the message or row as it was read
 * @param context what decoding {@code raw} again also needs, such as a CSV header or a Kafka key
 * @param conflict the decoded record, for a repeat that differs from the record it repeats, a
 *     tombstone or a stray time
 */
public record Reject(
    Input input,
    String reason,
    @Nullable String field,
    String detail,
    @Nullable ByteBuffer raw,
    @Nullable ByteBuffer context,
    @Nullable SourcePosition position,
    @Nullable Fact conflict) {

  public static final String CONFLICT = "conflict";
  public static final String DELETED = "deleted";
  public static final String STRAY_TIME = "stray-time";

  public static Reject conflict(Fact fact) {
    String detail =
        "An earlier record has the same identity and other values, and is the one kept.";
    return new Reject(fact.input(), CONFLICT, null, detail, null, null, null, fact);
  }

  /**
   * Returns the tombstone that keeps a deleted order or payment out.
   *
   * @param idIsShared whether an order's id is also that of an order which stays. The tombstone
   *     then names that field.
   */
  public static Reject deleted(Fact identity, boolean idIsShared) {
    String detail = "paylake delete removed this record, and this row keeps it out.";
    return new Reject(
        identity.input(),
        DELETED,
        idIsShared ? "order_id" : null,
        detail,
        null,
        null,
        null,
        identity);
  }

  /** Returns the reject of a record whose hour would be sealed on its word alone. */
  public static Reject strayTime(Fact fact, @Nullable SourcePosition position) {
    String detail =
        "The record%s is dated %s, far after the others. If that is right, \"paylake reconcile --retry-rejects\" takes it in once other records have come near that time."
            .formatted(
                position == null ? "" : " at " + position.partition() + ":" + position.offset(),
                Times.format(fact.time()));
    return new Reject(fact.input(), STRAY_TIME, null, detail, null, null, position, fact);
  }

  /** Returns about the memory that its raw bytes take. */
  public long bytes() {
    return (raw == null ? 0L : raw.remaining()) + (context == null ? 0 : context.remaining());
  }

  /**
   * Returns the record if this is a conflict, and not a tombstone or a row that was not decoded.
   */
  public @Nullable Fact asConflict() {
    return reason.equals(CONFLICT) ? conflict : null;
  }
}
