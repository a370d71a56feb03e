package io.paylake.formats.row;

import org.jspecify.annotations.Nullable;

/** A fault of one record. It becomes a row of {@code rejects}, so it carries no stack trace. */
public final class BadRecord extends Exception {
  private static final int SHOWN_CHARS = 60;

  /** What kind of fault it is. The spelling of each is stored, and so is stable. */
  public enum Reason {
    MALFORMED,
    TOO_LARGE,
    UNKNOWN_SCHEMA,
    MISSING_FIELD,
    BAD_ID,
    BAD_VALUE,
    BAD_TIME,
    AMBIGUOUS_TIME,
    FUTURE_TIME,
    BAD_AMOUNT,
    AMBIGUOUS_AMOUNT,

    BAD_EXPRESSION
  }

  private final Reason reason;
  private final @Nullable String field;
  private final String detail;

  public BadRecord(Reason reason, @Nullable String field, String detail) {
    super(detail, null, false, false);
    this.reason = reason;
    this.field = field;
    this.detail = detail;
  }

  public static BadRecord malformed(String detail) {
    return new BadRecord(Reason.MALFORMED, null, detail);
  }

  public static BadRecord tooLarge() {
    String detail = "The record is over the limit of " + (Limits.RECORD_BYTES >> 20) + " MiB.";
    return new BadRecord(Reason.TOO_LARGE, null, detail);
  }

  /** Returns a fault whose detail reads: {@code field is "value", which <problem>}. */
  public static BadRecord of(Reason reason, Value value, String problem) {
    String shown =
        value.kind() == Value.Kind.NESTED ? "an object or list" : '"' + shorten(value) + '"';
    return new BadRecord(
        reason, value.path(), value.path() + " is " + shown + ", which " + problem);
  }

  private static String shorten(Value value) {
    return value.length() <= SHOWN_CHARS
        ? value.readable()
        : value.subSequence(0, SHOWN_CHARS) + "...";
  }

  public Reason reason() {
    return reason;
  }

  public @Nullable String field() {
    return field;
  }

  public String detail() {
    return detail;
  }
}
