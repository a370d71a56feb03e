package io.paylake.formats.row;

/** Bounds on one record, set far above real use, so that no input can exhaust time or memory. */
public final class Limits {
  public static final int RECORD_BYTES = 16 << 20;
  public static final int NESTING = 100;

  /** For ids, currencies and dimension values. */
  public static final int TEXT_CHARS = 512;

  /** For amounts and times. */
  public static final int NUMBER_CHARS = 100;

  /** How many lines the quoted cells of one CSV row may span. */
  public static final int ROW_LINES = 1_000;

  /** How much of a record that is too large its reject keeps. */
  public static final int KEPT_BYTES = 64 << 10;

  private Limits() {}
}
