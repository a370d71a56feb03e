package io.paylake.formats;

import static io.paylake.formats.Decoding.TEN;
import static io.paylake.formats.Decoding.at;
import static io.paylake.formats.Decoding.fact;
import static io.paylake.formats.Decoding.order;
import static io.paylake.formats.Decoding.reject;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Times;
import io.paylake.ingest.Reading;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
  private static Reading number(String settings, Object time) {
    return order(settings, "{'order_id':1,'order_time':" + time + "}");
  }

  private static Reading text(String settings, String time) {
    return number(settings, "'" + time + "'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1772359200",
        "1772359200000",
        "1772359200000999",
        "1772359200000999999",
        "1772359200.0009"
      })
  void epochsInEveryUnitAreOneInstantAsNumbersAndAsText(String epoch) {
    assertThat(fact(number("", epoch)).time()).isEqualTo(TEN);
    assertThat(fact(text("", epoch)).time()).isEqualTo(TEN);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0",
        "-1",
        "253402300799",
        "253402300799000",
        "20260301",
        "99999999999999999999",
        "9999999999999999999",
        "1e999999999"
      })
  void implausibleNumbersAreRejected(String epoch) {
    assertThat(reject(number("", epoch)).reason()).isEqualTo("bad-time");
    assertThat(reject(text("", epoch)).reason()).isEqualTo("bad-time");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2026-03-13T09:05:00Z                          | 2026-03-13T09:05:00Z
          2026-03-13T09:05:07.123999999Z                | 2026-03-13T09:05:07.123Z
          2026-03-13 09:05:07,5                         | 2026-03-13T09:05:07.500Z
          2026-03-13 09:05:07.05 UTC                    | 2026-03-13T09:05:07.050Z
          2026-03-13T17:05+08:00                        | 2026-03-13T09:05:00Z
          2026-03-13 04:05:00-05                        | 2026-03-13T09:05:00Z
          2026-03-13 14:35:00 +0530 IST                 | 2026-03-13T09:05:00Z
          2026-03-13T10:05+01:00[Europe/Berlin]         | 2026-03-13T09:05:00Z
          2026-03-13 17:05:00 Asia/Shanghai             | 2026-03-13T09:05:00Z
          2016/8/1 9:05                                 | 2016-08-01T09:05:00Z
          2026年3月13日 9:05                             | 2026-03-13T09:05:00Z
          20260313090500                                | 2026-03-13T09:05:00Z
          13/03/2026 09:05                              | 2026-03-13T09:05:00Z
          3/13/26 12:05 AM                              | 2026-03-13T00:05:00Z
          3/13/2026, 12:05:00 pm                        | 2026-03-13T12:05:00Z
          03/03/2026 9:05                               | 2026-03-03T09:05:00Z
          04.03.2026 09:05                              | 2026-03-04T09:05:00Z
          04-MAR-26 09:05                               | 2026-03-04T09:05:00Z
          March 4, 2026 at 9:05 PM                      | 2026-03-04T21:05:00Z
          2026/3/1 下午3:05                              | 2026-03-01T15:05:00Z
          2026年3月1日 上午 12:05:00                      | 2026-03-01T00:05:00Z
          01-MAR-26 03.05.00 PM                         | 2026-03-01T15:05:00Z
          01-MAR-26 03.05.00.250000000 PM +08:00        | 2026-03-01T07:05:00.250Z
          Sun Mar 01 2026 15:05:00 GMT+0800 (China Standard Time) | 2026-03-01T07:05:00Z
          Fri, 13 Mar 2026 09:05:00 GMT                 | 2026-03-13T09:05:00Z
          """)
  void commonSpellingsNeedNoSetting(String spelling, String instant) {
    assertThat(fact(text("", spelling)).time()).isEqualTo(at(instant));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "9999-12-31 23:59:59",
        "1970-01-01T00:00:00Z",
        "2026-03-01",
        "2026-02-30 10:00",
        "2026-03-01 24:00",
        "2026-03-01 10:0",
        "2026-03-01 10:00 CST",
        "2026-03-01 13:00 PM",
        "2026-03-01 10:00x",
        "2026-03-01 10.30",
        "2026-03-01 10.30:00",
        "2026/3/1 上午3:05 PM",
        "2026-03-01 10:00 (China Standard Time)",
        "1.77236E+12",
        "soon"
      })
  void textThatIsNotCertainlyOneInstantIsRejected(String spelling) {
    assertThat(reject(text("", spelling)).reason()).isEqualTo("bad-time");
  }

  @Test
  void anAmbiguousDateNamesItsSetting() {
    assertThat(reject(text("", "03/04/2026 10:00")).detail()).contains("orders.date-order");
    assertThat(reject(text("", "24/09/01 10:00")).reason()).isEqualTo("ambiguous-time");
    assertThat(fact(text("date-order: dmy", "03/04/2026 10:00")).time())
        .isEqualTo(at("2026-04-03T10:00:00Z"));
    assertThat(fact(text("date-order: mdy", "03/04/2026 10:00")).time())
        .isEqualTo(at("2026-03-04T10:00:00Z"));
    assertThat(reject(text("date-order: mdy", "13/04/2026 10:00")).reason()).isEqualTo("bad-time");
  }

  @Test
  void aStatedPatternOrUnitIsFollowedStrictly() {
    String pattern = "time-pattern: 'yyyyMMdd HH.mm', time-zone: '+08:00'";
    assertThat(fact(text(pattern, "20260301 18.00")).time()).isEqualTo(TEN);
    assertThat(reject(text(pattern, "20260230 18.00")).detail()).contains("orders.time-pattern");
    assertThat(reject(number("time-unit: ms", TEN / 1000)).reason()).isEqualTo("bad-time");
    assertThat(reject(text("", "46082.4166666667")).detail())
        .contains("time-unit: spreadsheet-days");
    assertThat(fact(text("time-unit: spreadsheet-days", "46082.4166666666")).time()).isEqualTo(TEN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"America/Los_Angeles", "Asia/Tokyo"})
  void zonelessTimesFollowTheConfigurationAndNotTheMachine(String machineZone) {
    TimeZone usual = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(machineZone));
    try {
      long placed = fact(text("time-zone: Asia/Shanghai", "2026-03-01 18:00:00")).time();
      long paid = fact(text("time-zone: Asia/Shanghai", "2026-03-01T10:04Z")).time();
      assertThat(paid - placed).isEqualTo(240_000);
    } finally {
      TimeZone.setDefault(usual);
    }
  }

  @Test
  void aRepeatedHourIsItsFirstPassAndASkippedOneMovesOn() {
    String berlin = "time-zone: Europe/Berlin";
    assertThat(fact(text(berlin, "2025-10-26 02:30:00")).time())
        .isEqualTo(at("2025-10-26T00:30:00Z"));
    assertThat(fact(text(berlin, "2025-03-30 02:30:00")).time())
        .isEqualTo(at("2025-03-30T01:30:00Z"));
  }

  @Test
  void onlyTimesPastMaxFutureAreRejected() {
    long now = System.currentTimeMillis();
    assertThat(number("", now + 4 * Times.MINUTE)).isInstanceOf(Reading.Usable.class);
    assertThat(reject(number("", now + Times.HOUR)).reason()).isEqualTo("future-time");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026-03-01", "01-MAR-26", "15:05:00", "3:05 PM"})
  void aDateOrATimeOfDayAloneSaysToJoinTheColumns(String half) {
    assertThat(reject(text("", half)).detail()).contains("separate columns", "time: {expression:");
  }
}
