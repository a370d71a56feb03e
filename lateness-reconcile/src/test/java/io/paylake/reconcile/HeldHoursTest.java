package io.paylake.reconcile;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Fact;
import io.paylake.common.Times;
import io.paylake.warehouse.LocalFileIO;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.batch.BatchObstacles;
import io.paylake.warehouse.table.Correction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Three days each get a late payment, and a file of the second is lost. */
@Tag("slow")
class HeldHoursTest {
  private static final long SECOND_DAY = at("10:00") + Times.DAY;
  private static final long SEALED = at("12:00") + 2 * Times.DAY;

  private final List<Fact> records = new ArrayList<>();
  private Lake lake;

  enum Fault {
    DELETED,
    CUT_SHORT,
    ZEROED
  }

  @BeforeEach
  void fill(@TempDir Path folder) {
    lake = new Lake(folder);
    for (int day = 0; day < 3; day++) {
      long time = at("10:00") + day * Times.DAY;
      Fact[] stored = {
        order("o" + day, time), order("paid" + day, time), payment("paid" + day, time + 1)
      };
      Fact late = payment("o" + day, time + Times.MINUTE);
      lake.store(stored).late(late);
      records.addAll(List.of(stored));
      records.add(late);
    }
    // Only the lost orders can show that this one is a repeat.
    Fact repeat = order("paid1", SECOND_DAY + 20 * Times.HOUR);
    records.add(repeat);
    lake.store(repeat).seal(SEALED);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @ParameterizedTest
  @CsvSource({"ORDERS, DELETED", "ORDERS, ZEROED", "PAYMENTS, CUT_SHORT"})
  void otherDaysGoOnAndTheFileFromABackupMendsItsOwn(TableName table, Fault fault)
      throws IOException {
    Path file = fileOfSecondDay(table);
    byte[] backup = lose(file, fault);

    for (int night = 0; night < 2; night++) {
      assertThatThrownBy(lake::reconcile)
          .hasMessageContainingAll(
              file.toString(),
              "paylake restate --from 2026-03-03T10:00:00Z --to 2026-03-03T11:00:00Z");
    }

    assertThat(lake.pending()).containsExactly(payment("o1", SECOND_DAY + Times.MINUTE));
    assertThat(lake.warehouse.corrections().refresh().rows())
        .map(Correction::hour)
        .doesNotHaveDuplicates()
        .contains(at("10:00"), SECOND_DAY + Times.DAY)
        .doesNotContain(SECOND_DAY);
    assertThat(obstacles()).singleElement().asString().contains(file.toString());

    Files.write(file, backup);
    lake.reconcile();

    assertMended();
    assertThat(lake.reconcile().hours()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"DELETED", "ZEROED"})
  void lostMetricsAreComputedAgain(Fault fault) throws IOException {
    lose(fileOfSecondDay(TableName.ORDER_METRICS), fault);

    lake.reconcile();

    assertMended();
  }

  @Test
  void theHoursOfLostLateRecordsAreNotReconciled() throws IOException {
    var late = lake.warehouse.lateRecords();
    Path file =
        LocalFileIO.pathOf(
            late.files(TypedTable.between("event_time", SECOND_DAY, SECOND_DAY + Times.HOUR))
                .get(0)
                .location());
    byte[] backup = lose(file, Fault.DELETED);

    assertThatThrownBy(lake::reconcile).hasMessageContaining(file.toString());

    assertThat(lake.paidOrders()).contains("o0", "o2").doesNotContain("o1");
    assertThat(lake.warehouse.corrections().refresh().rows())
        .map(Correction::hour)
        .doesNotContain(SECOND_DAY);
    Files.write(file, backup);
    lake.reconcile();
    assertMended();
  }

  @ParameterizedTest
  @EnumSource(names = {"LATE_RECORDS", "REJECTS", "CORRECTIONS", "SEALS"})
  void aLostLogHoldsUpNoOtherDayAndCanBeGivenUp(TableName table) throws IOException {
    lake.reconcile();
    Path file =
        LocalFileIO.pathOf(
            lake.warehouse
                .table(table)
                .refresh()
                .files(Expressions.alwaysTrue())
                .get(0)
                .location());
    lose(file, Fault.DELETED);
    Fact late = order("later", at("09:00"));
    records.add(late);
    lake.late(late);

    assertThatThrownBy(lake::reconcile).hasMessageContainingAll(file.toString(), "--accept-loss");
    assertThat(lake.orders()).map(row -> row.order().orderId()).contains("later");

    lake.reconciler().acceptLoss(List::of);
    lake.reconcile();
    assertMended();
  }

  private void assertMended() {
    lake.assertHoldsTheAnswer(records, SEALED);
    assertThat(lake.pending()).isEmpty();
    assertThat(obstacles()).isEmpty();
  }

  private List<String> obstacles() {
    return BatchObstacles.in(lake.warehouse, System.currentTimeMillis());
  }

  private Path fileOfSecondDay(TableName name) {
    TypedTable<?> table = lake.warehouse.table(name);
    return LocalFileIO.pathOf(
        table
            .files(
                TypedTable.between(
                    table.layout().timeColumn(), SECOND_DAY, SECOND_DAY + Times.HOUR))
            .get(0)
            .location());
  }

  /** Returns what the file held. */
  private static byte[] lose(Path file, Fault fault) throws IOException {
    byte[] content = Files.readAllBytes(file);
    switch (fault) {
      case DELETED -> Files.delete(file);
      case CUT_SHORT -> Files.write(file, Arrays.copyOf(content, content.length / 2));
      case ZEROED -> Files.write(file, new byte[content.length]);
    }
    return content;
  }
}
