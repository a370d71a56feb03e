package io.paylake.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Facts;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.Selection;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableProperties;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetPropertiesTest {
  @TempDir Path folder;

  @Test
  void filesFollowTheTablesCodecAndRowGroupSize() throws IOException {
    try (var warehouse = Warehouse.openForWriting(Configs.in(folder))) {
      TypedTable<PaymentRow> table = warehouse.payments();
      List<PaymentRow> rows = payments(20_000);
      DataFile usual = table.write(rows).get(0);
      table
          .iceberg()
          .updateProperties()
          .set(TableProperties.PARQUET_COMPRESSION, "gzip")
          .set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "100000")
          .commit();
      DataFile tuned = table.write(rows).get(0);

      assertThat(rowGroupCodecs(usual)).containsExactly(CompressionCodecName.ZSTD);
      assertThat(rowGroupCodecs(tuned))
          .hasSizeGreaterThan(3)
          .containsOnly(CompressionCodecName.GZIP);
      List<PaymentRow> read = new ArrayList<>();
      table.read(tuned, Selection.ALL, read::add);
      assertThat(read).isEqualTo(rows);
    }
  }

  @Test
  void aFlippedBitFailsTheReadEvenWhereNoCodecWouldNotice() throws IOException {
    try (var warehouse = Warehouse.openForWriting(Configs.in(folder))) {
      TypedTable<PaymentRow> table = warehouse.payments();
      table
          .iceberg()
          .updateProperties()
          .set(TableProperties.PARQUET_COMPRESSION, "uncompressed")
          .commit();
      DataFile file = table.write(payments(1_000)).get(0);
      Path path = LocalFileIO.pathOf(file.location());
      byte[] bytes = Files.readAllBytes(path);
      bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("order-500")] ^= 1;
      Files.write(path, bytes);

      assertThatThrownBy(() -> table.read(file, Selection.ALL, row -> {}))
          .hasStackTraceContaining("CRC checksum");
    }
  }

  @Test
  void zstdIsAtItsFastestUnlessTheTableNamesALevel() {
    try (var warehouse = Warehouse.openForWriting(Configs.in(folder))) {
      TypedTable<PaymentRow> table = warehouse.payments();
      List<Long> sizes =
          new ArrayList<>(List.of(table.write(payments(20_000)).get(0).fileSizeInBytes()));
      for (String level : List.of("1", "3")) {
        table
            .iceberg()
            .updateProperties()
            .set(TableProperties.PARQUET_COMPRESSION_LEVEL, level)
            .commit();
        sizes.add(table.write(payments(20_000)).get(0).fileSizeInBytes());
      }
      assertThat(sizes.get(0)).isEqualTo(sizes.get(1)).isNotEqualTo(sizes.get(2));
    }
  }

  private static List<PaymentRow> payments(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            row -> new PaymentRow(Facts.payment("order-" + row, Facts.at("10:00") + row), null))
        .toList();
  }

  private static List<CompressionCodecName> rowGroupCodecs(DataFile file) throws IOException {
    try (var reader =
        ParquetFileReader.open(new LocalInputFile(LocalFileIO.pathOf(file.location())))) {
      return reader.getRowGroups().stream()
          .map(group -> group.getColumns().get(0).getCodec())
          .toList();
    }
  }
}
