package io.paylake.formats.mapping;

import io.paylake.common.Money;
import io.paylake.common.config.AmountConfig;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.BadRecord.Reason;
import io.paylake.formats.row.Limits;
import io.paylake.formats.row.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Currency;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads an amount exactly, as the unscaled value of a DECIMAL(18,4). */
final class AmountParser {
  private static final int MOST_DIGITS = 18;
  private static final long[] POWERS =
      LongStream.iterate(1, power -> 10 * power).limit(MOST_DIGITS + 1).toArray();

  private static final Pattern WORD = Pattern.compile("[A-Z]?[a-z]+|[A-Z]+");
  private static final String GROUPING = ".,' \u00a0\u202f\u2009\u2019";

  private final String input;
  private final AmountConfig config;
  private final FileConventions conventions;
  private final char statedMark;
  private final boolean machineText;
  private final Set<String> signsSeen = new LinkedHashSet<>();

  /**
   * Creates the parser of one input.
   *
   * @param machineText whether text, too, is spelt as JSON spells numbers, as in a change log
   */
  AmountParser(
      String input, AmountConfig config, boolean machineText, FileConventions conventions) {
    this.input = input;
    this.config = config;
    this.conventions = conventions;
    this.statedMark = config.decimalMark() == null ? 0 : config.decimalMark();
    this.machineText = machineText && statedMark == 0;
  }

  /** Returns the amount, or {@link Money#ABSENT}. */
  long parse(Value value, @Nullable String currency) throws BadRecord {
    try {
      return read(value, currency);
    } catch (BadRecord fault) {
      if (!value.narrow()) {
        throw fault;
      }
      return read(value, currency);
    }
  }

  private long read(Value value, @Nullable String currency) throws BadRecord {
    if (value.isMissing()) {
      return Money.ABSENT;
    }
    int start = 0;
    int end = value.length();
    while (start < end && !isDigit(value.charAt(start))) {
      start++;
    }
    while (end > start && !isDigit(value.charAt(end - 1))) {
      end--;
    }
    if (start == end && Placeholders.includes(value)) {
      return Money.ABSENT;
    }
    if (start == end
        || value.length() > Limits.NUMBER_CHARS
        || (machineText && mayBeBase64(value))) {
      throw notAnAmount(value);
    }
    if (startsWithMark(value, start)) {
      start--;
    }
    Affixes affixes =
        start > 0 || end < value.length() ? affixes(value, start, end, currency) : Affixes.NONE;
    int shift = Money.SCALE - minorUnits(value, currency);
    long magnitude = magnitude(value, start, end, shift, currency, affixes.currencySign());
    return affixes.negative() ? -magnitude : magnitude;
  }

  /** Bare digits are let through: as base64 they would be a negative amount. */
  private static boolean mayBeBase64(Value value) {
    return value.kind() == Value.Kind.TEXT && value.mayBeBase64() && value.wholeNumber() < 0;
  }

  /** Tells the mark of ".50" from the full stop of "Rs.50". */
  private static boolean startsWithMark(Value value, int firstDigit) {
    return firstDigit > 0
        && isMark(value.charAt(firstDigit - 1))
        && (firstDigit == 1 || !Character.isLetter(value.charAt(firstDigit - 2)));
  }

  /** Checks what stands around the digits. */
  private Affixes affixes(Value value, int start, int end, @Nullable String currency)
      throws BadRecord {
    Affixes affixes =
        Affixes.of(value.subSequence(0, start), value.subSequence(end, value.length()));
    if (affixes == null || (machineText && !affixes.currencySign().isEmpty())) {
      throw notAnAmount(value);
    }
    String sign = affixes.currencySign();
    if (currency != null && Affixes.isCode(sign) && !sign.equals(currency)) {
      throw BadRecord.of(
          Reason.BAD_AMOUNT, value, "is not in the record's currency, " + currency + ".");
    }
    if (!sign.isEmpty() && (currency == null || currency.equals(config.currency()))) {
      requireOneCurrency(value, sign);
    }
    return affixes;
  }

  private void requireOneCurrency(Value value, String sign) throws BadRecord {
    for (String earlier : signsSeen) {
      if (!Affixes.mayBeOneCurrency(earlier, sign)) {
        throw BadRecord.of(
            Reason.BAD_AMOUNT,
            value,
            "cannot be added to earlier amounts in %s. Name the currency's field in %s.fields.currency."
                .formatted(earlier, input));
      }
    }
    signsSeen.add(sign);
  }

  private int minorUnits(Value value, @Nullable String currency) throws BadRecord {
    if (config.minorUnits() != AmountConfig.BY_CURRENCY) {
      return config.minorUnits();
    }
    if (currency == null || !Affixes.isCode(currency)) {
      throw BadRecord.of(
          Reason.BAD_AMOUNT,
          value,
          "has no ISO 4217 currency to give its decimals. Set %s.currency, or %s.minor-units: 2."
              .formatted(input, input));
    }
    return Math.max(0, Currency.getInstance(currency).getDefaultFractionDigits());
  }

  /** Returns the number that the digits spell, times ten to the power of {@code shift}. */
  private long magnitude(
      Value value, int start, int end, int shift, @Nullable String currency, String sign)
      throws BadRecord {
    boolean machine = machineText || value.kind() != Value.Kind.TEXT;
    long unscaled = 0;
    int digits = 0;
    int lastMark = -1;
    for (int i = start; i < end; i++) {
      char c = value.charAt(i);
      if (isDigit(c)) {
        unscaled = 10 * unscaled + (c - '0');
        digits++;
      } else if (c == 'e' || c == 'E') {
        return rounded(value, value.subSequence(start, end), shift);
      } else if (machine ? c != '.' || lastMark >= 0 : GROUPING.indexOf(c) < 0) {
        throw notAnAmount(value);
      } else {
        lastMark = i;
      }
    }
    boolean hasDecimals =
        lastMark >= 0 && (machine || endsInDecimals(value, start, lastMark, end, currency, sign));
    int power = shift - (hasDecimals ? end - lastMark - 1 : 0);
    if (power >= 0 && digits + power <= MOST_DIGITS) {
      return unscaled * POWERS[power];
    }
    return rounded(value, value.subSequence(start, end).replaceAll("\\D", ""), power);
  }

  /** Returns whether the last mark is the decimal mark. All others must group digits. */
  private boolean endsInDecimals(
      Value value, int start, int last, int end, @Nullable String currency, String sign)
      throws BadRecord {
    char mark = value.charAt(last);
    boolean asGroups = isGrouped(value, start, end);
    boolean asDecimals =
        isMark(mark) && isGrouped(value, start, last) && !has(value, start, last, mark);
    if (statedMark != 0) {
      asGroups &= mark != statedMark;
      asDecimals &= mark == statedMark;
    }
    if (asGroups && asDecimals) {
      char fileMark = conventions.decimalMark(currency, sign);
      if (fileMark == 0) {
        throw BadRecord.of(
            Reason.AMBIGUOUS_AMOUNT,
            value,
            "may have three decimals or be in the thousands. Set %s.decimal-mark to point or comma."
                .formatted(input));
      }
      return mark == fileMark;
    }
    if (!asGroups && !asDecimals) {
      throw notAnAmount(value);
    }
    if (isMark(mark)) {
      conventions.sawDecimalMark(currency, sign, asDecimals == (mark == '.') ? '.' : ',');
    }
    return asDecimals;
  }

  /** Accepts bare digits, 1,234,567 and India's 12,34,567, with any one grouping character. */
  private static boolean isGrouped(Value value, int start, int end) {
    char separator = 0;
    int run = 0;
    for (int i = start; i < end; i++) {
      char c = value.charAt(i);
      if (isDigit(c)) {
        run++;
        continue;
      }
      boolean fits =
          separator == 0 ? run >= 1 && value.charAt(start) != '0' : c == separator && run >= 2;
      if (!fits || run > 3) {
        return false;
      }
      separator = c;
      run = 0;
    }
    return separator == 0 || run == 3;
  }

  private static boolean has(Value value, int start, int end, char wanted) {
    for (int i = start; i < end; i++) {
      if (value.charAt(i) == wanted) {
        return true;
      }
    }
    return false;
  }

  private long rounded(Value value, String number, int power) throws BadRecord {
    BigDecimal exact;
    try {
      exact = new BigDecimal(number).scaleByPowerOfTen(power);
    } catch (NumberFormatException | ArithmeticException e) {
      throw notAnAmount(value);
    }
    // Rounding costs as much as the exponent is large, so the extremes are settled before it.
    long wholeDigits = (long) exact.precision() - exact.scale();
    if (exact.signum() == 0 || wholeDigits < 0) {
      return 0;
    }
    if (wholeDigits <= MOST_DIGITS) {
      long result = exact.setScale(0, RoundingMode.HALF_EVEN).longValueExact();
      if (result <= Money.MAX) {
        return result;
      }
    }
    throw BadRecord.of(Reason.BAD_AMOUNT, value, "has more than 14 digits before the decimals.");
  }

  private BadRecord notAnAmount(Value value) {
    String hint;
    if (value.kind() == Value.Kind.NESTED) {
      hint = " Name a field in it, after a dot.";
    } else if (mayBeBase64(value) && (machineText || !WORD.matcher(value).matches())) {
      hint = " If it is a base64 decimal, set " + input + ".decimal-scale to the column's scale.";
    } else if (statedMark != 0) {
      hint = " " + input + ".decimal-mark says that \"" + statedMark + "\" starts the decimals.";
    } else {
      hint = " If it stands for no value, add it to " + input + ".null-values.";
    }
    return BadRecord.of(Reason.BAD_AMOUNT, value, "is not an amount." + hint);
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isMark(char c) {
    return c == '.' || c == ',';
  }
}
