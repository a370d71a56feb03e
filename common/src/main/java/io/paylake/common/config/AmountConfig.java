package io.paylake.common.config;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How an input spells money.
 *
 * @param currency the currency of records that name none
 * @param minorUnits how many of a number's digits are decimals, or {@link #BY_CURRENCY}
 * @param decimalMark a point or a comma; null when each value has to show which it uses
 * @param decimalScale the scale of Debezium's base64 decimals, where no schema gives it
 */
public record AmountConfig(
    @Nullable String currency,
    int minorUnits,
    @Nullable Character decimalMark,
    @Nullable Integer decimalScale)
    implements Serializable {

  /** Minor units as ISO 4217 gives them for each record's currency. */
  public static final int BY_CURRENCY = -1;

  static final List<String> KEYS =
      List.of("currency", "minor-units", "decimal-mark", "decimal-scale");

  private static final String BY_CURRENCY_SPELLING = "by-currency";

  static AmountConfig read(Section section) {
    String currency = section.has("currency") ? section.text("currency") : null;
    if (currency != null && !currency.matches("[A-Za-z]{3,5}")) {
      throw section.mustBe(
          "currency", "a code such as EUR. To name the field that holds it, use fields.currency");
    }
    return new AmountConfig(
        currency == null ? null : currency.toUpperCase(Locale.ROOT),
        readMinorUnits(section),
        readDecimalMark(section),
        section.has("decimal-scale")
            ? Integer.valueOf((int) section.number("decimal-scale", 0, 0, 38))
            : null);
  }

  private static int readMinorUnits(Section section) {
    String text = section.text("minor-units", "0");
    if (text.equals(BY_CURRENCY_SPELLING)) {
      return BY_CURRENCY;
    }
    if (!text.matches("\\d")) {
      throw section.mustBe("minor-units", "a number of decimals (2 for cents), or by-currency");
    }
    return Integer.parseInt(text);
  }

  private static @Nullable Character readDecimalMark(Section section) {
    if (!section.has("decimal-mark")) {
      return null;
    }
    return switch (section.text("decimal-mark")) {
      case ".", "point" -> '.';
      case ",", "comma" -> ',';
      default -> throw section.mustBe("decimal-mark", "point or comma");
    };
  }

  void addMeaning(Map<String, String> meaning) {
    if (currency != null) {
      meaning.put("currency", currency);
    }
    if (minorUnits != 0) {
      meaning.put(
          "minor-units",
          minorUnits == BY_CURRENCY ? BY_CURRENCY_SPELLING : Integer.toString(minorUnits));
    }
    if (decimalMark != null) {
      meaning.put("decimal-mark", decimalMark == '.' ? "point" : "comma");
    }
    if (decimalScale != null) {
      meaning.put("decimal-scale", decimalScale.toString());
    }
  }
}
