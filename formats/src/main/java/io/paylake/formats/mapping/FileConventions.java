package io.paylake.formats.mapping;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the values of one file show about how it spells amounts and dates. {@code 1.234} alone is
 * ambiguous, but not in a file that also has {@code 12,50}; nor is {@code 03/04/2026} beside {@code
 * 13/04/2026}. Values that contradict each other settle nothing, and the amounts of one currency
 * settle nothing about another's.
 */
public final class FileConventions {
  private static final char BOTH_MARKS = 0;

  /** A record's currency and the sign beside its amount, either of which may be missing. */
  private record Denomination(@Nullable String currency, String sign) {}

  private final @Nullable Supplier<FileConventions> survey;
  private @Nullable FileConventions surveyed;

  /** Null outside a survey, where nothing would read it. */
  private final @Nullable Map<Denomination, Character> decimalMarks;

  private int dateOrders = -1;

  private FileConventions(
      @Nullable Supplier<FileConventions> survey,
      @Nullable Map<Denomination, Character> decimalMarks) {
    this.survey = survey;
    this.decimalMarks = decimalMarks;
  }

  /** Returns spellings that settle nothing: in a stream, that would depend on what came before. */
  public static FileConventions unknown() {
    return new FileConventions(null, null);
  }

  /** Returns spellings that settle nothing, and note what they see: the result of a survey. */
  public static FileConventions noting() {
    return new FileConventions(null, new HashMap<>());
  }

  /** Returns spellings that have the whole file read, once, when a value is ambiguous. */
  public static FileConventions surveyedBy(Supplier<FileConventions> survey) {
    return new FileConventions(survey, null);
  }

  void sawDecimalMark(@Nullable String currency, String sign, char mark) {
    if (decimalMarks != null) {
      decimalMarks.merge(
          new Denomination(currency, sign),
          mark,
          (known, seen) -> known.equals(seen) ? known : BOTH_MARKS);
    }
  }

  /** Notes the orders, one bit each, in which a date can be read. */
  void sawDateOrders(int orders) {
    dateOrders &= orders;
  }

  /** Returns the file's decimal mark for such amounts, or zero if they show none or both. */
  char decimalMark(@Nullable String currency, String sign) {
    Map<Denomination, Character> marks = wholeFile().decimalMarks;
    Character mark = marks == null ? null : marks.get(new Denomination(currency, sign));
    return mark == null ? 0 : mark;
  }

  /** Returns the orders in which all the file's dates can be read. */
  int dateOrders() {
    return wholeFile().dateOrders;
  }

  private FileConventions wholeFile() {
    if (surveyed == null) {
      surveyed = survey == null ? unknown() : survey.get();
    }
    return surveyed;
  }
}
