package io.paylake.it.recovery;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.it.Pipeline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What other programs do to the files that a stream reads. */
@Tag("slow")
class WatchedFolderTest {
  private static final String HEADER = "order_id,order_time\n";

  @TempDir Path folder;

  private static String row(String id) {
    return id + "," + at("10:00") + "\n";
  }

  @ParameterizedTest
  @ValueSource(strings = {"logs", "logs/*.csv", "logs/app.csv"})
  void aRotatedFileStopsNothingAndLosesNoRow(String files) throws Exception {
    Path log =
        Files.writeString(
            Files.createDirectories(folder.resolve("logs")).resolve("app.csv"), HEADER + row("a"));
    var pipeline =
        Pipeline.onFiles(folder).set("orders.files", files).send(payment("a", at("10:01")));

    try (var run = pipeline.start()) {
      pipeline.await("SELECT max(rows_read) FROM progress WHERE stream = 'orders'", "1");
      Files.writeString(log, row("b"), StandardOpenOption.APPEND);
      Files.move(log, log.resolveSibling("app.csv.1"));
      Files.writeString(log, HEADER + row("c"));
      pipeline.await("SELECT max(rows_read) FROM progress WHERE stream = 'orders'", "4");
      Pipeline.stop(run);
    }
    Files.writeString(log, row("d"), StandardOpenOption.APPEND);
    try (var packed =
        new GZIPOutputStream(Files.newOutputStream(log.resolveSibling("app.csv.2.gz")))) {
      Files.copy(log.resolveSibling("app.csv.1"), packed);
    }
    Files.move(log, log.resolveSibling("app.csv.1"), StandardCopyOption.REPLACE_EXISTING);
    Files.createFile(log);
    pipeline.ok("run", "--drain");

    assertThat(pipeline.lines("SELECT order_id FROM orders ORDER BY 1"))
        .containsExactly("a", "b", "c", "d");
    assertThat(pipeline.lines("FROM rejects")).isEmpty();
  }

  @Test
  void aFileThatWasAwayAtItsTurnIsReadWhenItIsBack() throws Exception {
    int rows = 20_000;
    Path file =
        Files.writeString(
            folder.resolve("big.csv"),
            HEADER
                + IntStream.range(0, rows)
                    .mapToObj(n -> row("o" + n))
                    .collect(Collectors.joining()));
    var pipeline =
        Pipeline.onFiles(folder)
            .set("orders.files", "[big.csv, next.csv]")
            .set("orders.watermark", Brake.WATERMARK)
            .set("checkpoints.interval", "100ms");
    Brake.apply(row -> Brake.pause(row == rows ? 60_000 : row % 4_000 == 1 ? 300 : 0));
    try (var crashing = pipeline.start()) {
      pipeline.await("SELECT max(rows_read) > 0 FROM progress", "true");
    } finally {
      Brake.release();
    }
    String read = "SELECT max(rows_read) FROM progress WHERE stream = 'orders'";

    Path away = Files.move(file, folder.resolve("away"));
    Files.writeString(folder.resolve("next.csv"), HEADER + "next," + at("10:01") + "\n");
    try (var run = pipeline.start()) {
      pipeline.await(
          "SELECT count(*) > 0 FROM open_order_metrics WHERE \"minute\" = '2026-03-02 10:01:00Z'",
          "true");
      Files.move(away, file);
      pipeline.await("SELECT (" + read + ") > " + rows, "true");
      Pipeline.stop(run);
    }

    pipeline.ok("run", "--drain");
    assertThat(pipeline.lines("SELECT count(*) FROM orders")).containsExactly("" + (rows + 1));
  }
}
