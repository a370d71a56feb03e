package io.paylake.ingest.source;

import static io.paylake.common.Facts.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Counts;
import io.paylake.common.Fact;
import io.paylake.common.FileContent;
import io.paylake.common.FileState;
import io.paylake.common.Input;
import io.paylake.common.Pseudonyms;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.SourceConfig;
import io.paylake.ingest.element.ShardBatch;
import io.paylake.ingest.element.SourceElement;
import io.paylake.ingest.element.SourceElement.ReadReport;
import io.paylake.ingest.element.SourceElement.ShardWatermark;
import io.paylake.ingest.time.ReaderWatermark;
import io.paylake.ingest.time.RunMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The file source in a real Flink, seen as the join and the committer see it. */
@Timeout(60)
class FileSourceTest {
  @TempDir Path folder;

  private final List<Fact> facts = new ArrayList<>();
  private final List<Reject> rejects = new ArrayList<>();
  private Counts counts = Counts.ZERO;
  private ReaderWatermark watermark;

  @Test
  void aBoundedRunReadsEveryFileAndThenStopsHoldingTime() throws Exception {
    save("1.csv", "o1,2026-03-02T10:00:00Z", "o2,noon");
    save("2.csv", "o3,2026-03-02T10:05:00Z");

    try (var elements = read(RunMode.DRAIN)) {
      takeUntil(elements, () -> counts.read() == 3 && watermark != null && !watermark.holding());
    }

    assertThat(facts).extracting(Fact::orderId).containsExactlyInAnyOrder("o1", "o3");
    assertThat(rejects).hasSize(1);
    assertThat(counts).isEqualTo(new Counts(3, 0, 0, 0, 0, 1, 0));
    assertThat(watermark.watermark()).isEqualTo(at("10:04:54.999"));
  }

  @Test
  void aLiveRunReadsNewAndChangedFilesButNoOtherAgain() throws Exception {
    save("1.csv", "o1,2026-03-02T10:00:00Z");
    save("2.csv", "o2,2026-03-02T10:01:00Z");

    try (var elements = read(RunMode.LIVE)) {
      takeUntil(elements, () -> facts.size() == 2);
      save("2.csv", "o4,2026-03-02T10:01:00Z");
      save("3.csv", "o3,2026-03-02T10:02:00Z");
      takeUntil(elements, () -> facts.size() >= 4);
    }

    assertThat(facts).extracting(Fact::orderId).containsExactlyInAnyOrder("o1", "o2", "o3", "o4");
  }

  @Test
  void aBoundedRunWithNoFileIsRefusedBeforeItStarts() throws IOException {
    Files.createDirectory(folder.resolve("orders"));

    assertThatThrownBy(() -> read(RunMode.ONCE))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("no file to read");
  }

  /** Moves a file into place whole, and old enough to count as written. */
  private void save(String name, String... rows) throws IOException {
    Path draft =
        Files.writeString(folder.resolve(name), "order_id,order_time\n" + String.join("\n", rows));
    Files.setLastModifiedTime(draft, FileTime.from(Instant.now().minusSeconds(60 - facts.size())));
    Files.move(
        draft,
        Files.createDirectories(folder.resolve("orders")).resolve(name),
        StandardCopyOption.ATOMIC_MOVE);
  }

  private CloseableIterator<SourceElement> read(RunMode mode) throws Exception {
    return Sources.read(StreamExecutionEnvironment.createLocalEnvironment(1), plan(mode))
        .executeAndCollect();
  }

  private ReadPlan plan(RunMode mode) {
    String yaml = "{orders: {files: orders}, payments: {files: payments}, warehouse: {path: w}}";
    Config config = Config.parse(yaml, folder.resolve("paylake.yaml"), Map.of());

    FileContent.Numbering unnumbered =
        contents -> Collections.nCopies(contents.size(), FileState.NONE);
    return new ReadPlan(
        config,
        config.firstBlock(Input.ORDERS),
        mode,
        false,
        Map.of(),
        Times.NONE,
        unnumbered,
        Pseudonyms.NONE);
  }

  private void takeUntil(CloseableIterator<SourceElement> elements, BooleanSupplier done) {
    while (!done.getAsBoolean()) {
      SourceElement element = elements.next();
      if (element instanceof ShardBatch batch) {
        for (ShardBatch.Cursor record = batch.cursor(); record.next(); ) {
          facts.add(record.fact());
        }
      } else if (element instanceof ReadReport report) {
        counts = counts.plus(report.progress().counts());
        rejects.addAll(report.rejects());
      } else {
        watermark = ((ShardWatermark) element).readerWatermark();
      }
    }
  }

  @Test
  void aWatchedFileThatEndsWithinALineIsGivenLongerToBeFinished() throws Exception {
    Path file = Files.createDirectories(folder.resolve("orders")).resolve("1.csv");
    Files.writeString(file, "order_id,order_time\no1,2026-03-02 10:00");
    Files.setLastModifiedTime(file, FileTime.fromMillis(System.currentTimeMillis() - 3_000));
    ReadPlan plan = plan(RunMode.LIVE);
    var lister =
        new FileLister(FileInput.find(plan, (SourceConfig.Files) plan.block().source()), Map.of());
    assertThat(lister.list().changing()).isEqualTo(file);

    Files.writeString(file, ":30\n", StandardOpenOption.APPEND);
    Files.setLastModifiedTime(file, FileTime.fromMillis(System.currentTimeMillis() - 3_000));
    assertThat(lister.list().files()).hasSize(1);
  }
}
