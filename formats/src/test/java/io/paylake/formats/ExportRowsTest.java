package io.paylake.formats;

import static io.paylake.formats.Decoding.TEN;
import static io.paylake.formats.Decoding.fact;
import static io.paylake.formats.Decoding.facts;
import static io.paylake.formats.Decoding.files;
import static io.paylake.formats.Decoding.order;
import static io.paylake.formats.Decoding.read;
import static io.paylake.formats.Decoding.reject;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Dimensions;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Times;
import io.paylake.ingest.Reading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rows of an export that are neither records nor faults. */
class ExportRowsTest {
  private static final String HEAD = "order_id,order_time,amount,item\n1,2026-03-01 10:00,5,hat\n";

  @TempDir Path folder;

  /** Returns a letter for each row after the first: used, filtered or rejected. */
  private String fates(String rows, String... settings) throws IOException {
    Path file = Files.writeString(folder.resolve("o.csv"), HEAD + rows.replace(";", "\n"));
    return read(files(String.join(", ", settings)), Input.ORDERS, file).stream()
        .skip(1)
        .map(
            row ->
                row instanceof Reading.Usable ? "U" : row instanceof Reading.Filtered ? "F" : "R")
        .collect(Collectors.joining());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Total,,5                                              | F
      ,,5.00                                                | F
      (1 rows)                                              | F
      总交易单数,总金额;`1,`5.00                                | FF
      '#---------;#导出时间：2026-03-02 10:00:00'              | FF
      Total,,5;order_id,order_time,amount,item;2,2026-03-01 10:00,5 | FFU
      Total,,5;2,2026-03-01 10:00,5                         | RU
      ,,5.00;2,2026-03-01 10:00,5                           | RU
      2,2026-03-01 1                                        | R
      2                                                     | R
      2,soon,5,Total Recall                                 | R
      ,2026-03-01 10:05,5                                   | R
      Total,,5;2,soon,5                                     | RR
      '#EU2,2026-03-01 10:61:00,5'                          | R
      '#EU3'                                                | R
      总店,2026-02-30 10:00,5                                 | R
      Total Wine,2026-03-01,5                               | R
      """)
  void aFooterIsFilteredAndABadRowIsNot(String rows, String expected) throws IOException {
    assertThat(fates(rows)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      1,2026-03-01 10:00,,coat;1,2026-03-01 10:00,,belt | FF
      1,,,coat                                          | F
      ,,,coat;2,2026-03-01 10:00,5                      | FU
      ,2026-03-01 10:00,,coat                           | F
      2,2026-03-01 10:00,,coat                          | U
      1,2026-03-01 13:00,,coat                          | U
      1,2026-03-01 10:00,6,coat                         | U
      2,,,coat                                          | R
      """)
  void aLineItemIsFiltered(String rows, String expected) throws IOException {
    assertThat(fates(rows)).isEqualTo(expected);
  }

  @Test
  void anItemRepeatsTheFieldsOfItsOrdersConditionOrLeavesThemBlank() throws IOException {
    assertThat(fates("1,2026-03-01 10:00,,", "where: {expression: \"item != 'hat'\"}"))
        .isEqualTo("F");
    assertThat(fates("1,2026-03-01 10:00,,coat", "where: {item: coat}")).isEqualTo("U");
    assertThat(fates(",,,coat", "fields: {user: item}")).isEqualTo("R");
  }

  @Test
  void guardsFractionsOfIdsAndFullWidthDigitsGiveThePlainValues() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("o.csv"),
            "order_id,order_time,amount\n`007,`2026-03-01 10:00,`1234.5\n007.0,1772359200,1234.5\n００７,２０２６/３/１ １０：００,￥１，２３４．５\n");

    assertThat(facts(read(files(""), Input.ORDERS, file)))
        .hasSize(3)
        .containsOnly(
            new Order("007", null, 12_345_000, null, Dimensions.NONE, TEN, Decoding.EXPORTED));
  }

  @Test
  void anAbbreviationOfSeveralZonesCountsOnlyAsTheInputsOwn() {
    String row = "{'order_id':1,'order_time':'2026-03-01 18:00 CST'}";

    assertThat(fact(order("time-zone: Asia/Shanghai", row)).time()).isEqualTo(TEN);
    assertThat(fact(order("time-zone: America/Chicago", row)).time())
        .isEqualTo(TEN + 14 * Times.HOUR);
    assertThat(reject(order("", row)).detail()).contains("orders.time-zone");
  }
}
