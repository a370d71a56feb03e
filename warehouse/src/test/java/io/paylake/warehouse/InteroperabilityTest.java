package io.paylake.warehouse;

import static io.paylake.common.Facts.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Dimensions;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Outcome;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.Version;
import io.paylake.common.answer.Rules;
import io.paylake.common.answer.Tally;
import io.paylake.warehouse.table.Selection;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.Parquet;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rows pass from paylake's writer, through Iceberg's reader and writer, to paylake's reader. */
class InteroperabilityTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void rowsAndStatisticsSurviveARewriteByIceberg(WriterVersion version) throws IOException {
    try (var warehouse = Warehouse.openForWriting(Configs.withDimensions(folder, "[few, many]"))) {
      List<Verdict> verdicts = verdicts();
      var tally = new Tally(Rules.DEFAULT);
      verdicts.subList(0, 2000).forEach(tally::add);
      check(warehouse.orders(), verdicts, version);
      check(warehouse.metrics(), tally.finish(), version);
    }
  }

  private <T> void check(TypedTable<T> table, List<T> rows, WriterVersion version)
      throws IOException {
    DataFile ours = table.write(rows).get(0);
    Schema schema = table.iceberg().schema();
    var io = table.iceberg().io();
    String copy = folder.resolve(table.name() + ".parquet").toString();
    FileAppender<Record> theirs =
        Parquet.write(io.newOutputFile(copy))
            .schema(schema)
            .set("write.parquet.compression-codec", "gzip")
            .writerVersion(version)
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (theirs;
        CloseableIterable<Record> records =
            Parquet.read(io.newInputFile(ours.location()))
                .project(schema)
                .createReaderFunc(type -> GenericParquetReaders.buildReader(schema, type))
                .build()) {
      theirs.addAll(records);
    }
    List<T> read = new ArrayList<>();
    table.read(copy, theirs.length(), Selection.ALL, read::add);

    assertThat(read).isEqualTo(rows);
    assertThat(ours.nullValueCounts()).isEqualTo(theirs.metrics().nullValueCounts());
    assertThat(ours.lowerBounds()).isEqualTo(theirs.metrics().lowerBounds());
    assertThat(ours.upperBounds()).isEqualTo(theirs.metrics().upperBounds());
  }

  /** Enough rows for several pages, a dictionary that overflows, and a page of nulls. */
  private static List<Verdict> verdicts() {
    var random = new Random(7);
    List<String> few = List.of("", "北京", "😀", "\uFFFD", "z");
    List<Verdict> verdicts = new ArrayList<>();
    for (int row = 0; row < 40_000; row++) {
      boolean paid = random.nextBoolean();
      long time = at("10:00") + random.nextInt(3_600_000);
      var order =
          new Order(
              few.get(random.nextInt(few.size())) + row,
              paid ? "user" + random.nextInt(100) : null,
              row % 7 == 0 ? Money.ABSENT : random.nextInt(),
              row < 20_000 ? "EUR" : null,
              Dimensions.of(few.get(random.nextInt(few.size())), "value-" + random.nextInt()),
              time,
              row % 3 == 0 ? Version.RESTATED : Version.EVENT);
      BigDecimal sum =
          row == 30_000
              ? new BigDecimal("1E25").setScale(Money.SCALE)
              : Money.toDecimal(random.nextLong() >> 8);
      verdicts.add(
          new Verdict(
              order,
              paid ? Outcome.PAID : Outcome.PARTLY_PAID,
              null,
              paid ? time : Times.NONE,
              sum,
              false,
              row > 35_000 ? "run" : null));
    }
    return verdicts;
  }
}
