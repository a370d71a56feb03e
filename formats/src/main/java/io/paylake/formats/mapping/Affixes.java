package io.paylake.formats.mapping;

import java.util.Currency;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What stands around an amount's digits.
 *
 * @param currencySign a symbol, code or abbreviation; empty when there is none
 */
record Affixes(boolean negative, String currencySign) {
  static final Affixes NONE = new Affixes(false, "");

  private static final Set<String> CODES =
      Currency.getAvailableCurrencies().stream()
          .map(Currency::getCurrencyCode)
          .collect(Collectors.toUnmodifiableSet());
  private static final Set<String> ABBREVIATIONS =
      Set.of(
          "Rp", "Rp.", "RM", "Rs", "Rs.", "R", "kr", "kr.", "Fr.", "zł", "Kč", "Ft", "RMB", "元",
          "円", "원", "đ");

  /** The signs of one currency. The yuan and the yen share theirs in part. */
  private static final List<Set<String>> SYNONYMS =
      List.of(
          Set.of("¥", "￥", "CN¥", "元", "RMB", "CNY"),
          Set.of("¥", "￥", "JP¥", "円", "JPY"),
          Set.of("€", "EUR"));

  /** A symbol such as € or US$. The cent sign is not one: it would change the amount's scale. */
  private static final Pattern SYMBOL = Pattern.compile("[A-Z]{0,3}[\\p{Sc}&&[^¢]]");

  private static final Pattern SPACES = Pattern.compile("[\\s\\p{Z}]+");

  /** The digits stand at the 0. Accountants put brackets around a negative, or its minus last. */
  private static final Pattern FORM =
      Pattern.compile("([-−+(]?)([^-−+()0]*)([-−(]?)0([-)]?)([^-−+()0]*)(\\)?)");

  private static final Set<String> NEGATIVE = Set.of("-", "−", "()");

  /** Returns null when the text is anything but a sign and a currency. */
  static @Nullable Affixes of(String before, String after) {
    Matcher form = FORM.matcher(SPACES.matcher(before + "0" + after).replaceAll(""));
    if (!form.matches() || (!form.group(2).isEmpty() && !form.group(5).isEmpty())) {
      return null;
    }
    String signs = form.group(1) + form.group(3) + form.group(4) + form.group(6);
    String currency = form.group(2) + form.group(5);
    boolean knownSigns = signs.isEmpty() || signs.equals("+") || NEGATIVE.contains(signs);
    boolean knownCurrency =
        currency.isEmpty()
            || isCode(currency)
            || ABBREVIATIONS.contains(currency)
            || SYMBOL.matcher(currency).matches();
    return knownSigns && knownCurrency ? new Affixes(NEGATIVE.contains(signs), currency) : null;
  }

  static boolean mayBeOneCurrency(String sign, String other) {
    return sign.equals(other)
        || SYNONYMS.stream().anyMatch(signs -> signs.contains(sign) && signs.contains(other));
  }

  static boolean isCode(String text) {
    return CODES.contains(text);
  }
}
