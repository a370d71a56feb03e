package io.paylake.formats;

import static io.paylake.formats.Decoding.TEN;
import static io.paylake.formats.Decoding.decode;
import static io.paylake.formats.Decoding.fact;
import static io.paylake.formats.Decoding.files;
import static io.paylake.formats.Decoding.only;
import static io.paylake.formats.Decoding.order;
import static io.paylake.formats.Decoding.read;
import static io.paylake.formats.Decoding.reject;
import static io.paylake.formats.Decoding.topics;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Reject;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.ingest.Reading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
  private static final String ROW =
      """
      {"order_id":"o1","order_time":1772359200,"ref":"ORD-17-2","type":"Sale","Paid at":"x","n":1.234,"none":null,
       "meta":{"shop":"s"},"extra":"{\\"order\\":{\\"id\\":9007199254740993},\\"items\\":[{\\"sku\\":\\"a\\"}]}"}""";

  private static Reading decoded(String settings) {
    Config config = topics(settings);
    return only(
        decode(
            MessageDecoder.create(config, config.firstBlock(Input.ORDERS)), ROW.getBytes(UTF_8)));
  }

  private static Reading asDimension(String expression) {
    return decoded("dimensions: {d: {expression: \"" + expression + "\"}}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      meta.shop + '/' + order_id                | s/o1
      ref.split('-')[1]                         | 17
      ref.substring(4)                          | 17-2
      regex.replace(ref, '^ORD-', '')           | 17-2
      'constant'                                | constant
      type.lowerAscii()                         | sale
      row['Paid at'] + row['$topic']            | xtopic
      none != null ? none : order_id            | o1
      json(extra).order.id                      | 9007199254740993
      json(extra).items.exists(i, i.sku == 'a') | true
      extra.order.id                            | 9007199254740993
      double(n) > 1                             | true
      'A-' + none                               |
      absent.trim()                             |
      """)
  void anExpressionComputesAValue(String expression, String expected) {
    assertThat(fact(asDimension(expression)).dimensions().get(0)).isEqualTo(expected);
  }

  @Test
  void idsTimesAndAmountsMayBeComputed() {
    Fact order =
        fact(
            order(
                "fields: {id: [{expression: \"'shop'\"}, no], time: {expression: \"d + ' ' + t + ' ' + z\"}, amount: {expression: \"a != null ? a : b\"}}",
                "{'no':7,'d':'2026-03-01','t':'02:00','z':'PST','b':1.234}"));

    assertThat(order.orderId()).isEqualTo("shop|7");
    assertThat(order.time()).isEqualTo(TEN);
    assertThat(order.amount()).as("a JSON number stays unambiguous").isEqualTo(12_340);
  }

  @Test
  void aConditionSeesOnlyTheRowsThatItsFieldsKeep() {
    assertThat(decoded("where: {expression: \"type != 'Refund'\"}"))
        .isInstanceOf(Reading.Usable.class);
    assertThat(decoded("where: {expression: \"!(type in ['Sale'])\"}"))
        .isInstanceOf(Reading.Filtered.class);
    assertThat(
            decoded(
                "where: {expression: 'int(ref) > 0', type: Refund}, fields: {amount: {expression: 'int(ref)'}}"))
        .isInstanceOf(Reading.Filtered.class);
    assertThat(decoded("where: {expression: [a]}")).isInstanceOf(Reading.Filtered.class);
  }

  @Test
  void aFailureRejectsTheRowWithItsReason() {
    Reject failed = reject(asDimension("ref.split('-')[5]"));

    assertThat(failed.reason()).isEqualTo("bad-expression");
    assertThat(failed.detail()).contains("ref.split('-')[5]", "out of bounds");
    assertThat(reject(asDimension("json(ref).a")).detail()).contains("not JSON");
    assertThat(reject(asDimension("meta + 'x'")).detail()).contains("meta is an object");
    assertThat(reject(asDimension("json(extra).items")).detail()).contains("not one value");
    assertThat(reject(decoded("where: {expression: \"!none.contains('test')\"}")).detail())
        .contains("none has no value");
    assertThat(reject(decoded("where: {expression: 'json(extra).order.id'}")).detail())
        .contains("neither true nor false");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      fields: {id: {expression: "a +"}}            | orders.fields.id.expression is "a +", which is not valid
      fields: {id: {expression: "open('/etc')"}}   | undeclared reference to 'open'
      fields: {id: {expression: "a.split('-')"}}   | a value of type list
      where: {expression: "amount > 0"}            | double(amount)
      where: {expression: "status"}                | must be true or false
      where: {status: {expression: "a"}}           | stands beside the fields
      dimensions: [{expression: "a"}]              | must name the column
      fields: {id: {expresion: "a"}}               | Did you mean "expression"
      """)
  void aMistakeIsFoundWhenTheConfigurationIsRead(String settings, String message) {
    assertThatThrownBy(() -> topics(settings))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aFileMustHaveTheFieldsOfAnExpression(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(folder.resolve("o.csv"), "order_id,Date,Time\n1,2026-03-01,10:00\n");

    assertThat(
            fact(only(
                    read(
                        files("fields: {time: {expression: \"date + ' ' + time\"}}"),
                        Input.ORDERS,
                        file)))
                .time())
        .isEqualTo(TEN);
    assertThatThrownBy(
            () ->
                read(
                    files("fields: {time: {expression: \"Date + ' ' + Tine\"}}"),
                    Input.ORDERS,
                    file))
        .hasMessageContaining("Did you mean \"Time\"");
  }
}
