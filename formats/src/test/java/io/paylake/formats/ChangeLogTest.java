package io.paylake.formats;

import static io.paylake.formats.Decoding.POSITION;
import static io.paylake.formats.Decoding.TEN;
import static io.paylake.formats.Decoding.config;
import static io.paylake.formats.Decoding.decode;
import static io.paylake.formats.Decoding.fact;
import static io.paylake.formats.Decoding.json;
import static io.paylake.formats.Decoding.only;
import static io.paylake.formats.Decoding.order;
import static io.paylake.formats.Decoding.reject;
import static io.paylake.formats.Decoding.topics;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.common.config.Config;
import io.paylake.ingest.Reading;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeLogTest {
  private static final String DEBEZIUM = "format: debezium-json";
  private static final long SHANGHAI_CLOCK = TEN + 8 * Times.HOUR;

  private static String row(String status, Object amount, Object time) {
    return "{'order_id':1,'status':'%s','amount':%s,'order_time':%s}"
        .formatted(status, amount, time);
  }

  private static String debezium(String op, String before, String after) {
    return "{'before':%s,'after':%s,'source':{'ts_ms':%d,'snapshot':'false','table':'t'},'op':'%s','ts_ms':1}"
        .formatted(before, after, TEN + 20, op);
  }

  private static String withSchema(String column, String payload) {
    String part =
        "{'type':'struct','fields':[{'type':'int32','field':'order_id'},%s],'field':'%s'}";
    return "{'schema':{'type':'struct','fields':[%s,%s]},'payload':%s}"
        .formatted(part.formatted(column, "before"), part.formatted(column, "after"), payload);
  }

  /** Returns an update as each tool writes it. Only Debezium repeats the unchanged columns. */
  private static String update(String format, String before, String changed, String after) {
    return switch (format) {
      case "debezium-json" -> debezium("u", before, after);
      case "canal-json" ->
          "{'data':[%s],'isDdl':false,'old':[%s],'type':'UPDATE'}".formatted(after, changed);
      default -> "{'database':'d','type':'update','data':%s,'old':%s}".formatted(after, changed);
    };
  }

  @ParameterizedTest
  @ValueSource(strings = {"debezium-json", "canal-json", "maxwell-json"})
  void anUpdateIsAVersionUnlessItMovesTheOrdersTime(String format) {
    String settings = "format: " + format;

    Fact cut =
        fact(
            order(
                settings, update(format, row("NEW", 9, TEN), "{'amount':9}", row("NEW", 7, TEN))));
    Reading moved =
        order(
            settings,
            update(
                format, row("NEW", 9, TEN), "{'order_time':" + TEN + "}", row("NEW", 9, TEN + 1)));

    assertThat(cut.amount()).isEqualTo(70_000);
    assertThat(cut.version().kind()).isEqualTo(Version.Kind.UPDATE);
    assertThat(moved).isInstanceOf(Reading.Superseded.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          debezium-json | {'op':'c','after':ROW,'source':{'ts_ms':1772359205000,'lsn':99}}                       | 99
          debezium-json | {'op':'c','after':ROW,'source':{'ts_ms':1772359205000,'file':'bin.000002','pos':4}}  | 8589934596
          debezium-json | {'op':'c','after':ROW,'source':{'ts_ms':1772359205000,'scn':'31'}}                     | 31
          canal-json    | {'type':'INSERT','data':[ROW],'es':1772359205000,'ts':1772359209000}                   | 7
          maxwell-json  | {'type':'insert','data':ROW,'ts':1772359205}                                           | 7
          """)
  void aChangeHasItsCommitTimeAndItsPlaceInTheLogOrElseTheTopic(
      String format, String message, long position) {
    Version version =
        fact(order("format: " + format, message.replace("ROW", row("NEW", 9, TEN)))).version();

    assertThat(version.changedAt()).isEqualTo(TEN + 5_000);
    assertThat(version.position()).isEqualTo(position);
  }

  @ParameterizedTest
  @CsvSource({
    "r,600000,false,false",
    "r,600001,false,true",
    "u,600001,false,false",
    "u,600001,true,true"
  })
  void aSnapshotRowOrAKnownTouchLongAfterItsCreationTakesItsCreationTime(
      String op, long after, boolean countedBefore, boolean estimated) {
    Config config =
        config(
            """
        orders: {files: o}
        payments:
          kafka: {bootstrap-servers: "localhost:9", topic: p}
          format: debezium-json
          fields: {time: updated_at, created: created_at}""");
    String row = "{'order_id':1,'created_at':%d,'updated_at':%d}".formatted(TEN, TEN + after);

    Fact payment =
        only(decode(config, Input.PAYMENTS, debezium(op, countedBefore ? row : "null", row)))
            .fact();

    assertThat(payment.time()).isEqualTo(estimated ? TEN : TEN + after);
    assertThat(payment.version().estimated()).isEqualTo(estimated);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          debezium-json | $envelope.source.table | {'before':{'order_id':1},'op':'d','source':{'table':'t'}}
          canal-json    | $envelope.table        | {'data':[{'order_id':1}],'table':'t','type':'DELETE'}
          maxwell-json  | $envelope.table        | {'database':'d','table':'t','type':'delete','data':{}}
          """)
  void aDeleteCountsForItsOwnTableAlone(String format, String table, String message) {
    String settings = "format: %s, where: {status: NEW, %s: ".formatted(format, table);

    assertThat(order(settings + "t}", message)).isInstanceOf(Reading.Deleted.class);
    assertThat(order(settings + "other}", message)).isInstanceOf(Reading.Filtered.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"debezium-json", "canal-json", "maxwell-json"})
  void aRowCountsWhenItFirstPassesWhereAndHasItsTime(String format) {
    String settings = "where: {status: OK}, format: " + format;
    String done = row("OK", 9, TEN);
    assertThat(
            fact(order(
                    settings, update(format, row("PENDING", 9, TEN), "{'status':'PENDING'}", done)))
                .version()
                .kind())
        .isEqualTo(Version.Kind.TRANSITION);
    assertThat(
            fact(order(settings, update(format, row("OK", 9, null), "{'order_time':null}", done)))
                .time())
        .isEqualTo(TEN);

    assertThat(fact(order(settings, update(format, "null", "null", done))).restated()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "0", "'0000-00-00 00:00:00'", "'1970-01-01T00:00:00Z'"})
  void aRowThatHasNoTimeYetIsFiltered(String time) {
    assertThat(order(DEBEZIUM, debezium("c", "null", row("NEW", 9, time))))
        .isInstanceOf(Reading.Filtered.class);
  }

  @Test
  void snapshotRowsWaitForReconcileAndLiveRowsDoNot() {
    String row = row("NEW", 9, TEN);
    String created = debezium("c", "null", row);
    assertThat(fact(order(DEBEZIUM, created)).restated()).isFalse();
    assertThat(
            List.of(
                order(DEBEZIUM, debezium("r", "null", row)),
                order(DEBEZIUM, created.replace("'false'", "'last'")),
                order("format: canal-json", "{'data':[" + row + "],'isDdl':false,'type':'INIT'}"),
                order(
                    "format: maxwell-json",
                    "{'database':'d','type':'bootstrap-insert','data':" + row + "}")))
        .allMatch(reading -> reading instanceof Reading.Snapshot copy && copy.fact().restated());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          debezium-json | {'op':'t','ts_ms':1}
          debezium-json | {'ts_ms':1}
          debezium-json | {'source':{},'ddl':'ALTER TABLE t'}
          debezium-json | {'status':'BEGIN','id':'1','event_count':null}
          debezium-json | {'schema':null,'payload':null}
          debezium-json | null
          canal-json    | {'data':null,'isDdl':true,'type':'ALTER'}
          maxwell-json  | {'database':'d','type':'table-alter','sql':''}
          """)
  void noticesAreFiltered(String format, String message) {
    assertThat(order("format: " + format, message)).isInstanceOf(Reading.Filtered.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"debezium-json", "canal-json", "maxwell-json"})
  void aPlainRecordIsRejectedRatherThanFiltered(String format) {
    assertThat(reject(order("format: " + format, row("NEW", 9, TEN))).detail()).contains("format");
    assertThat(reject(order("format: " + format, withSchema("{}", row("NEW", 9, TEN)))).detail())
        .contains("format");
  }

  @ParameterizedTest
  @CsvSource({"AxY=,79000", "/Oo=,-79000"})
  void base64DecimalsNeedTheirScale(String base64, long amount) {
    String message = debezium("c", "null", row("NEW", "'" + base64 + "'", TEN));
    String column =
        "{'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'},'field':'amount'}";
    String ownScale =
        debezium("c", "null", row("NEW", "{'scale':2,'value':'" + base64 + "'}", TEN));
    assertThat(fact(order(DEBEZIUM, withSchema(column, message))).amount()).isEqualTo(amount);
    assertThat(fact(order(DEBEZIUM + ", decimal-scale: 2", message)).amount()).isEqualTo(amount);
    assertThat(fact(order(DEBEZIUM, ownScale)).amount()).isEqualTo(amount);
    assertThat(reject(order(DEBEZIUM, message)).detail()).contains("orders.decimal-scale");
  }

  @ParameterizedTest
  @ValueSource(strings = {"RM12", "ALL5", "+123", "1e10"})
  void base64ThatLooksLikeMoneyIsNotGuessed(String base64) {
    Reading reading = order(DEBEZIUM, debezium("c", "null", row("NEW", "'" + base64 + "'", TEN)));
    assertThat(reject(reading).detail()).contains("orders.decimal-scale");
  }

  @Test
  void eachMessageIsReadByItsOwnSchema() {
    MessageDecoder decoder =
        MessageDecoder.create(topics(DEBEZIUM), topics(DEBEZIUM).firstBlock(Input.ORDERS));
    String column =
        "{'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'%d'},'field':'amount'}";
    String change = debezium("c", "null", row("NEW", "'AxY='", TEN));
    assertThat(List.of(2, 1, 2))
        .map(
            scale ->
                fact(only(decode(decoder, json(withSchema(column.formatted(scale), change)))))
                    .amount())
        .containsExactly(79_000L, 790_000L, 79_000L);
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      value = {
        "Timestamp,1772388000000",
        "MicroTimestamp,1772388000000000",
        "NanoTimestamp,1772388000000000000",
        "IsoTimestamp,'2026-03-01T18:00:00Z'",
        "ZonedTimestamp,'2026-03-01T10:00:00Z'"
      })
  void zonelessColumnsAreReadInTheInputsZone(String type, String value) {
    String column = "{'name':'io.debezium.time." + type + "','field':'order_time'}";
    String message = withSchema(column, debezium("c", "null", row("NEW", 9, value)));
    assertThat(fact(order(DEBEZIUM + ", time-zone: Asia/Shanghai", message)).time()).isEqualTo(TEN);
  }

  @Test
  void aLocalEpochWithNoSchemaTakesOneSettingAndIsNoticedWithoutIt() {
    String message = debezium("c", "null", row("NEW", 9, SHANGHAI_CLOCK));
    List<KafkaMessage> sample = List.of(new KafkaMessage(null, json(message), null, POSITION));
    String without = DEBEZIUM + ", time-zone: Asia/Shanghai";
    String with = without + ", epoch-is-local: true";
    assertThat(fact(order(with, message)).time()).isEqualTo(TEN);
    assertThat(WriteTimeLeads.of(topics(with), topics(with).firstBlock(Input.ORDERS), sample))
        .containsExactly(-20L);
    assertThat(WriteTimeLeads.of(topics(without), topics(without).firstBlock(Input.ORDERS), sample))
        .containsExactly(8 * Times.HOUR - 20);
  }

  @Test
  void theEnvelopeCanBeMappedAndFiltered() {
    String message = debezium("c", "null", "{'order_id':1}");
    String settings =
        DEBEZIUM + ", fields: {time: $envelope.source.ts_ms}, where: {$envelope.source.table: %s}";
    assertThat(fact(order(settings.formatted("t"), message)).time()).isEqualTo(TEN + 20);
    assertThat(order(settings.formatted("other"), message)).isInstanceOf(Reading.Filtered.class);
  }

  @Test
  void eachRowOfAStatementIsReadAndRetriedAlone() {
    String message =
        "{'old':[{'status':'A'},{'status':'B'},{'amount':1}],'type':'UPDATE','data':[%s, %s, %s],'isDdl':false}"
            .formatted(row("OK", 1, TEN), row("OK", "'?'", TEN), row("OK", 3, TEN));
    String settings = "format: canal-json, where: {status: OK}";
    List<Reading> readings = decode(topics(settings), Input.ORDERS, message);
    assertThat(readings).hasSize(3);
    assertThat(fact(readings.get(0)).amount()).isEqualTo(10_000);
    assertThat(fact(readings.get(2)).version().kind()).isEqualTo(Version.Kind.UPDATE);

    Reject second = reject(readings.get(1));
    RejectDecoder retry = RejectDecoder.create(topics(settings + ", null-values: ['?']"));
    assertThat(fact(only(retry.decode(second))).restated()).isTrue();
  }
}
