package io.paylake.warehouse;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.warehouse.table.PaymentRow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FullDiskTest {
  private final List<String> events = new ArrayList<>();

  /** A deleted file keeps its space for as long as it is open. */
  @Test
  void aFileThatCannotBeWrittenIsClosedAndDeleted(@TempDir Path folder) {
    try (var warehouse = Warehouse.openForWriting(Configs.in(folder))) {
      var stored = (BaseTable) warehouse.payments().iceberg();
      var operations =
          new StaticTableOperations(
              stored.operations().current(), new FullDisk(), stored.locationProvider());
      var table =
          new TypedTable<PaymentRow>(
              TableName.PAYMENTS,
              warehouse.payments().layout(),
              new BaseTable(operations, "payments"));
      List<PaymentRow> rows =
          IntStream.range(0, 5_000)
              .mapToObj(index -> new PaymentRow(payment("o" + index, at("10:00")), null))
              .toList();

      assertThatThrownBy(() -> table.write(rows)).hasStackTraceContaining("No space left");
      assertThat(events).containsExactly("opened", "closed", "deleted");
    }
  }

  private final class FullDisk extends InMemoryFileIO {
    @Override
    public OutputFile newOutputFile(String location) {
      return new InMemoryOutputFile(location) {
        @Override
        public PositionOutputStream create() {
          events.add("opened");
          return new ShortStream();
        }
      };
    }

    @Override
    public void deleteFile(String location) {
      events.add("deleted");
    }
  }

  private final class ShortStream extends PositionOutputStream {
    private long position;

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      if (++position > 1_000) {
        throw new IOException("No space left on device");
      }
    }

    @Override
    public void close() {
      events.add("closed");
    }
  }
}
