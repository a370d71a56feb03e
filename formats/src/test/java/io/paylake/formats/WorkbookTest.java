package io.paylake.formats;

import static io.paylake.formats.Decoding.TEN;
import static io.paylake.formats.Decoding.fact;
import static io.paylake.formats.Decoding.facts;
import static io.paylake.formats.Decoding.files;
import static io.paylake.formats.Decoding.only;
import static io.paylake.formats.Decoding.read;
import static io.paylake.formats.Decoding.reject;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.PaylakeException;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.ingest.Reading;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"o.xlsx", "o.xls"})
class WorkbookTest {
  private static final List<Object> HEADER = List.of("Order ID", "Amount", "Order Time");
  private static final LocalDateTime SIX_PM = LocalDateTime.parse("2026-03-01T18:00");
  private static final String SHANGHAI = "time-zone: Asia/Shanghai";

  @Parameter String name;
  @TempDir Path folder;

  private Path sheet(List<List<Object>> rows) throws IOException {
    return Workbooks.write(folder.resolve(name), Map.of("Sheet1", rows));
  }

  private static Order orderOf(String id, long amount, long time) {
    return new Order(id, null, amount, null, Dimensions.NONE, time, Decoding.EXPORTED);
  }

  @Test
  void cellsKeepTheirValuesBetweenATitleAndAFooter() throws IOException {
    Path file =
        sheet(
            List.of(
                List.of("Orders of March"),
                List.of(),
                HEADER,
                List.of(123456789012345L, 0.1 + 0.2, SIX_PM, "", "a note"),
                List.of(
                    "420000000020260318000001001",
                    new Workbooks.Shown(1.234, "0.0"),
                    SIX_PM.plusNanos(1_001_000_000)),
                List.of(new Workbooks.Shown(7, "000000"), " 12,50 ", SIX_PM.withHour(0)),
                List.of("Total", 14.034)));

    List<Reading> readings = read(files(SHANGHAI), Input.ORDERS, file);

    assertThat(facts(readings.subList(0, 3)))
        .containsExactly(
            orderOf("123456789012345", 3_000, TEN),
            orderOf("420000000020260318000001001", 12_340, TEN + 1001),
            orderOf("000007", 125_000, TEN - 18 * Times.HOUR));
    assertThat(readings).hasSize(4).last().isInstanceOf(Reading.Filtered.class);
  }

  @Test
  void anIdThatLostDigitsIsRejectedAtItsRowAndCanBeTriedAgain() throws IOException {
    Path file =
        sheet(
            List.of(
                List.of("order_id", "order_time", "ref"),
                List.of(1.23456789012346e17, SIX_PM, "r")));

    Reject reject = reject(only(read(files(SHANGHAI), Input.ORDERS, file)));

    assertThat(reject.detail()).contains("lost digits");
    assertThat(reject.position().offset()).isEqualTo(2);
    assertThat(
            fact(
                only(RejectDecoder.create(files(SHANGHAI + ", fields: {id: ref}")).decode(reject))))
        .isEqualTo(orderOf("r", Money.ABSENT, TEN));
  }

  @Test
  void aDateAloneIsNoTimeButCanBeJoinedWithOne() throws IOException {
    Path file =
        sheet(
            List.of(
                List.of("order_id", "day", "at"),
                List.of(1, SIX_PM.toLocalDate(), SIX_PM.toLocalTime())));

    assertThat(reject(only(read(files("fields: {time: day}"), Input.ORDERS, file))).detail())
        .contains("separate columns");
    assertThat(
            fact(only(
                    read(
                        files(SHANGHAI + ", fields: {time: {expression: \"day + ' ' + at\"}}"),
                        Input.ORDERS,
                        file)))
                .time())
        .isEqualTo(TEN);
  }

  @Test
  void ofSeveralSheetsWithTheFieldsTheUserChooses() throws IOException {
    Path file =
        Workbooks.write(
            folder.resolve(name),
            Map.of(
                "About", List.of(List.of("a", "b", "c", "d")),
                "March", List.of(HEADER, List.of(1, 5, SIX_PM)),
                "More",
                    List.of(
                        List.of("order_time", "order_id", "user_id"), List.of(SIX_PM, 2, "u"))));

    assertThatThrownBy(() -> read(files(""), Input.ORDERS, file))
        .hasMessageContaining("March, More")
        .hasMessageContaining("orders.sheet");
    assertThat(facts(read(files("sheet: [March, More]"), Input.ORDERS, file)))
        .map(Fact::orderId)
        .containsExactly("1", "2");
    assertThat(facts(read(files("fields: {user: user_id}"), Input.ORDERS, file)))
        .map(Fact::orderId)
        .containsExactly("2");
    assertThatThrownBy(() -> read(files("sheet: [March, About]"), Input.ORDERS, file))
        .hasMessageContaining("has: a, b, c, d");
    assertThatThrownBy(() -> read(files("sheet: May"), Input.ORDERS, file))
        .hasMessageContaining("About, March, More");
  }

  @Test
  void aFileThatIsCutOffOrIsTextIsRefused() throws IOException {
    Path file = sheet(List.of(HEADER, List.of(1, 5, SIX_PM)));
    byte[] whole = Files.readAllBytes(file);

    Files.write(file, Arrays.copyOf(whole, whole.length / 2));
    assertThatThrownBy(() -> read(files(""), Input.ORDERS, file))
        .isInstanceOf(PaylakeException.class)
        .hasMessageContaining(name);
    Files.writeString(file, "order_id\torder_time\n1\t1772359200\n");
    assertThatThrownBy(() -> read(files(""), Input.ORDERS, file))
        .hasMessageContaining("format: csv");
    assertThat(read(files("format: csv"), Input.ORDERS, file)).hasSize(1);
  }

  @Test
  void aFormulaWithNoSavedResultIsRejectedOnlyWhereItIsMapped() throws IOException {
    Path file = folder.resolve("formulas.xlsx");
    try (OutputStream out = Files.newOutputStream(file);
        var workbook = new org.dhatim.fastexcel.Workbook(out, "test", null)) {
      var sheet = workbook.newWorksheet("Orders");
      IntStream.range(0, HEADER.size())
          .forEach(column -> sheet.value(0, column, (String) HEADER.get(column)));
      sheet.value(1, 0, "o1");
      sheet.formula(1, 1, "2*3");
      sheet.value(1, 2, TEN);
    }

    assertThat(reject(only(read(files(""), Input.ORDERS, file))).detail())
        .contains("Amount is a formula whose result was not saved");
    assertThat(fact(only(read(files("fields: {amount: ''}"), Input.ORDERS, file))).time())
        .isEqualTo(TEN);
  }
}
