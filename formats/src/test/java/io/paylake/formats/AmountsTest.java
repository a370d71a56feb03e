package io.paylake.formats;

import static io.paylake.formats.Decoding.TEN;
import static io.paylake.formats.Decoding.decode;
import static io.paylake.formats.Decoding.fact;
import static io.paylake.formats.Decoding.only;
import static io.paylake.formats.Decoding.order;
import static io.paylake.formats.Decoding.reject;
import static io.paylake.formats.Decoding.topics;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Input;
import io.paylake.common.Money;
import io.paylake.ingest.Reading;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AmountsTest {
  private static Reading read(MessageDecoder decoder, String json) {
    String message = "{\"order_id\":1,\"order_time\":" + TEN + ",\"amount\":" + json + "}";
    return only(decode(decoder, message.getBytes(UTF_8)));
  }

  private static Reading number(String settings, String json) {
    return read(
        MessageDecoder.create(topics(settings), topics(settings).firstBlock(Input.ORDERS)), json);
  }

  private static Reading text(String settings, String text) {
    return number(settings, '"' + text + '"');
  }

  private static BigDecimal amount(Reading reading) {
    return Money.toDecimal(fact(reading).amount());
  }

  @Test
  void numbersOfAnyLengthRoundHalfEven() {
    MessageDecoder decoder = MessageDecoder.create(topics(""), topics("").firstBlock(Input.ORDERS));
    Random random = new Random(1);
    for (int i = 0; i < 5_000; i++) {
      long unscaled = random.nextLong() >> (18 + random.nextInt(46));
      BigDecimal exact = BigDecimal.valueOf(unscaled, random.nextInt(12));
      assertThat(amount(read(decoder, exact.toString())))
          .as("%s", exact)
          .isEqualTo(exact.setScale(4, RoundingMode.HALF_EVEN));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0.00005,0",
    "0.00015,0.0002",
    "93.820,93.82",
    "1.5E2,150",
    "1e-999999999,0",
    "99999999999999.9999,99999999999999.9999"
  })
  void jsonNumbersAreExact(String json, BigDecimal expected) {
    assertThat(amount(number("", json))).isEqualByComparingTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1,234.50     | 1234.5
          1.234,50     | 1234.5
          1 234,5      | 1234.5
          1'234.50     | 1234.5
          12,34,567.00 | 1234567
          1.234.567    | 1234567
          12,5         | 12.5
          0.125        | 0.125
          1234.567     | 1234.567
          .5           | 0.5
          $1,234.50    | 1234.5
          -$7.90       | -7.9
          ($7.90)      | -7.9
          7.90-        | -7.9
          +7.90        | 7.9
          7,90 €       | 7.9
          EUR 7.90     | 7.9
          Rs.50        | 50
          ¥10          | 10
          """)
  void textThatShowsItsOwnMarksNeedsNoSetting(String spelling, BigDecimal expected) {
    assertThat(amount(text("", spelling))).isEqualByComparingTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,2,3",
        "1.2.3",
        "12k",
        "50%",
        "50¢",
        "AB12",
        "1 2",
        "--5",
        "(5",
        "1e15",
        "100000000000000",
        "99999999999999.99995",
        "1e999999999",
        "free"
      })
  void otherTextIsRejected(String spelling) {
    assertThat(reject(text("", spelling)).reason()).isEqualTo("bad-amount");
  }

  @Test
  void threeDigitsAfterOneMarkNeedTheSetting() {
    assertThat(reject(text("", "93.820")).detail()).contains("93.820", "orders.decimal-mark");
    assertThat(reject(text("", "1,234")).reason()).isEqualTo("ambiguous-amount");
    assertThat(amount(text("decimal-mark: comma", "93.820"))).isEqualByComparingTo("93820");
    assertThat(amount(text("decimal-mark: point", "93.820"))).isEqualByComparingTo("93.82");
    assertThat(reject(text("decimal-mark: comma", "7.90")).reason()).isEqualTo("bad-amount");
  }

  @Test
  void minorUnitsAreFixedOrFollowTheCurrency() {
    assertThat(amount(number("minor-units: 2", "790"))).isEqualByComparingTo("7.90");
    assertThat(amount(number("minor-units: by-currency, currency: JPY", "790")))
        .isEqualByComparingTo("790");
    assertThat(amount(number("minor-units: by-currency, currency: KWD", "790")))
        .isEqualByComparingTo("0.79");
    assertThat(reject(number("minor-units: by-currency", "790")).detail())
        .contains("orders.currency");
  }

  @Test
  void amountsInDifferentCurrenciesAreNeverMixed() {
    MessageDecoder decoder = MessageDecoder.create(topics(""), topics("").firstBlock(Input.ORDERS));
    assertThat(amount(read(decoder, "\"$5\""))).isEqualByComparingTo("5");
    assertThat(reject(read(decoder, "\"€5\"")).detail()).contains("orders.fields.currency");
    assertThat(reject(text("currency: USD", "EUR 5")).reason()).isEqualTo("bad-amount");
  }

  @Test
  void placeholdersAndFieldsThatAreTurnedOffGiveNoAmount() {
    assertThat(fact(text("", "N/A")).amount()).isEqualTo(Money.ABSENT);
    assertThat(fact(number("", "NaN")).amount()).isEqualTo(Money.ABSENT);
    assertThat(
            fact(order(
                    "fields: {amount: ''}", "{'order_id':1,'amount':5,'order_time':" + TEN + "}"))
                .amount())
        .isEqualTo(Money.ABSENT);
  }

  @Test
  void theYuanHasSeveralSignsAndTheYenIsNotOfThem() {
    MessageDecoder decoder = MessageDecoder.create(topics(""), topics("").firstBlock(Input.ORDERS));
    for (String spelling : List.of("¥12.50", "12.50元", "￥12.50", "RMB 12.50")) {
      assertThat(amount(read(decoder, '"' + spelling + '"'))).isEqualByComparingTo("12.5");
    }
    assertThat(reject(read(decoder, "\"12円\"")).detail()).contains("earlier amounts in 元");
  }
}
