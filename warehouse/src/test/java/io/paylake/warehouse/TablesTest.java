package io.paylake.warehouse;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Counts;
import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Outcome;
import io.paylake.common.PartitionProgress;
import io.paylake.common.Progress;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.Version;
import io.paylake.common.answer.Rules;
import io.paylake.common.answer.Tally;
import io.paylake.warehouse.table.Correction;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.ProgressRow;
import io.paylake.warehouse.table.RejectRow;
import io.paylake.warehouse.table.Seal;
import io.paylake.warehouse.table.Selection;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.TypeUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TablesTest {
  private static final long NOON = at("12:00");
  private static final Order BARE =
      new Order(
          "é007", null, Money.ABSENT, null, Dimensions.of(null, "web"), NOON, Version.RESTATED);
  private static final SourcePosition POSITION = new SourcePosition("orders-0", 7, NOON);

  private Warehouse warehouse;

  @BeforeEach
  void create(@TempDir Path folder) {
    warehouse =
        Warehouse.openForWriting(
            Configs.withDimensions(folder.resolve("a b?c#%41"), "[region, channel]"));
  }

  @AfterEach
  void close() {
    warehouse.close();
  }

  @Test
  void factsReadBackAsWritten() {
    Verdict paid = Rules.DEFAULT.judge(order("o", NOON), List.of(payment("o", NOON + 1)));
    var huge = new BigDecimal("-123456789012345678901234567890.1234");
    List<Verdict> verdicts =
        List.of(
            paid,
            new Verdict(BARE, Outcome.PARTLY_PAID, null, Times.NONE, huge, false, "run"),
            new Verdict(
                BARE,
                Outcome.PARTLY_PAID,
                null,
                Times.NONE,
                new BigDecimal("-0.0001"),
                false,
                null));
    roundTrip(warehouse.orders(), verdicts);
    roundTrip(warehouse.payments(), List.of(new PaymentRow(payment("o", NOON), "run")));
    var tally = new Tally(Rules.DEFAULT);
    verdicts.forEach(tally::add);
    roundTrip(warehouse.metrics(), tally.finish());
  }

  @Test
  void logsReadBackAsWritten() {
    var origin = LateRecord.Origin.LOAD;
    roundTrip(
        warehouse.lateRecords(),
        List.of(
            new LateRow(new LateRecord(BARE, origin, Times.NONE, POSITION), NOON, null),
            new LateRow(new LateRecord(payment("o", NOON), origin, NOON, POSITION), NOON, "run")));
    ByteBuffer raw = ByteBuffer.wrap(new byte[] {1, -1, 0, 5}, 1, 2);
    var bad = new Reject(Input.PAYMENTS, "malformed", "id", "Why.", raw, raw, POSITION, null);
    roundTrip(
        warehouse.rejects(),
        List.of(
            RejectRow.ofStream(bad, NOON), new RejectRow(Reject.conflict(BARE), NOON, "a", "b")));
    var counts = new Counts(21, 1, 2, 3, 4, 5, 6);
    var idle =
        new PartitionProgress("t-0", 5, 4, Times.NONE, NOON, PartitionProgress.State.IDLE, null);
    var busy =
        new Progress(
            Input.ORDERS, counts, 1, 2, List.of(idle, idle), Map.of(), Map.of(1L, 2L), Map.of());
    var empty =
        new Progress(
            Input.PAYMENTS, counts, 3, Times.NONE, List.of(), Map.of(), Map.of(), Map.of());
    roundTrip(
        warehouse.progress(),
        List.of(new ProgressRow(empty, 1, 2, 3, NOON), new ProgressRow(busy, 1, 2, 3, NOON)));
    roundTrip(
        warehouse.seals(),
        List.of(new Seal(NOON, 5, Seal.NO_CHECKPOINT, Map.of("a", -1L), Set.of(Flag.SUSPECT))));
    var changes = new Correction.Changes(1, 2, 3, 4, 5, 6, 0, 7);
    roundTrip(
        warehouse.corrections(),
        List.of(
            new Correction("run", 1, NOON, changes, Correction.Changes.NONE, 2, 3, 4, 5, 6, true)));
  }

  @Test
  void everyColumnIsDocumented() {
    for (TableName name : TableName.values()) {
      var schema = warehouse.table(name).iceberg().schema();
      assertThat(TypeUtil.indexById(schema.asStruct()).values())
          .filteredOn(field -> !Set.of("element", "key", "value").contains(field.name()))
          .allSatisfy(field -> assertThat(field.doc()).isNotBlank());
    }
  }

  @Test
  void rowsScatteredOverMonthsMakeOneFileADay() {
    var random = new Random(1);
    List<PaymentRow> rows = new ArrayList<>();
    for (int row = 0; row < 100_000; row++) {
      rows.add(new PaymentRow(payment("o" + row, NOON + random.nextInt(60) * Times.DAY), null));
    }
    List<DataFile> files = warehouse.payments().write(rows);
    assertThat(files).hasSize(60);
    assertThat(files.stream().mapToLong(DataFile::recordCount).sum()).isEqualTo(rows.size());
  }

  @Test
  void selectionReadsOnlyItsTimesAndColumnsAcrossRowGroups() {
    List<PaymentRow> rows = new ArrayList<>();
    for (int row = 0; row < 300_000; row++) {
      rows.add(new PaymentRow(payment("o" + row, NOON + row), null));
    }
    warehouse
        .payments()
        .iceberg()
        .updateProperties()
        .set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "300000")
        .commit();
    DataFile file = warehouse.payments().write(rows).get(0);
    List<PaymentRow> read = new ArrayList<>();
    var selection = Selection.between(NOON + 262_143, NOON + 262_145).only("order_id");
    warehouse.payments().read(file, selection, read::add);

    assertThat(file.splitOffsets()).hasSizeGreaterThan(2);
    assertThat(warehouse.payments().lastTime(file)).isEqualTo(NOON + 299_999);
    assertThat(read).map(row -> row.payment().orderId()).containsExactly("o262143", "o262144");
    assertThat(read).allMatch(row -> row.payment().paymentId() == null);
  }

  @Test
  void skippedRowsLeaveTheOthersWholeAcrossRowGroups() {
    var random = new Random(2);
    var skipped = new BitSet();
    List<LateRow> rows = new ArrayList<>();
    for (int row = 0; row < 30_000; row++) {
      Fact fact = random.nextBoolean() ? order("o" + row, NOON + row) : BARE;
      rows.add(
          new LateRow(new LateRecord(fact, LateRecord.Origin.UPDATE, row, POSITION), NOON, null));
      skipped.set(row, random.nextInt(50) > 0);
    }
    TypedTable<LateRow> late = warehouse.lateRecords();
    late.iceberg()
        .updateProperties()
        .set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "100000")
        .commit();
    DataFile file = late.write(rows).get(0);
    List<LateRow> read = new ArrayList<>();
    late.read(file, Selection.ALL.without(skipped), read::add);

    assertThat(file.splitOffsets()).hasSizeGreaterThan(2);
    assertThat(read)
        .isEqualTo(
            rows.stream().filter(row -> !skipped.get((int) row.late().watermark())).toList());
  }

  @Test
  void closingAWriterDeletesOnlyItsUnfinishedFiles() {
    DataFile kept;
    try (RowWriter<PaymentRow> writer = warehouse.payments().newWriter()) {
      writer.write(new PaymentRow(payment("kept", NOON), null));
      kept = writer.complete().get(0);
      for (int row = 0; row < 5000; row++) {
        writer.write(new PaymentRow(payment("dropped", NOON), null));
      }
    }
    assertThat(new LocalFileIO().listPrefix(warehouse.payments().iceberg().location() + "/data"))
        .map(file -> file.location())
        .containsExactly(kept.location());
  }

  private static <T> void roundTrip(TypedTable<T> table, List<T> rows) {
    table.newCommit().append(table.fromBytes(table.toBytes(table.write(rows))));
    assertThat(table.rows()).containsExactlyInAnyOrderElementsOf(rows);
  }
}
