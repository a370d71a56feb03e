package io.paylake.ingest.decode.mapping;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the values of one file show about how it spells amounts and dates. {@code 1.234} alone is
 * ambiguous, but not in a file that also has {@code 12,50}; nor is {@code 03/04/2026} beside {@code
 * 13/04/2026}. Values that contradict each other settle nothing.
 */
public final class Spellings {
  private final @Nullable Supplier<Spellings> survey;
  private @Nullable Spellings surveyed;
  private boolean decimalPoint;
  private boolean decimalComma;
  private int dateOrders = -1;

  private Spellings(@Nullable Supplier<Spellings> survey) {
    this.survey = survey;
  }

  /** Returns spellings that settle nothing: in a stream, that would depend on what came before. */
  public static Spellings unknown() {
    return new Spellings(null);
  }

  /** Returns spellings that have the whole file read, once, when a value is ambiguous. */
  public static Spellings surveyedBy(Supplier<Spellings> survey) {
    return new Spellings(survey);
  }

  void sawDecimalMark(char mark) {
    decimalPoint |= mark == '.';
    decimalComma |= mark == ',';
  }

  /** Notes the orders, one bit each, in which a date can be read. */
  void sawDateOrders(int orders) {
    dateOrders &= orders;
  }

  /** Returns the file's decimal mark, or zero if it shows none or both. */
  char decimalMark() {
    Spellings file = wholeFile();
    if (file.decimalPoint == file.decimalComma) {
      return 0;
    }
    return file.decimalPoint ? '.' : ',';
  }

  /** Returns the orders in which all the file's dates can be read. */
  int dateOrders() {
    return wholeFile().dateOrders;
  }

  private Spellings wholeFile() {
    if (surveyed == null) {
      surveyed = survey == null ? unknown() : survey.get();
    }
    return surveyed;
  }
}
