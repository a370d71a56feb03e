package io.paylake.it.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Eventually;
import io.paylake.it.Pipeline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The job retries what can heal, and ends with the cause and the way out for anything else. */
@Tag("slow")
@Timeout(180)
class LastingFailureTest {
  private static final String QUICK =
      "parallelism.default: 1, restart-strategy.exponential-delay.initial-backoff: 50ms";

  @TempDir Path folder;
  private Pipeline pipeline;
  private Trade trade;

  @BeforeEach
  void sendAMorning() {
    pipeline = Pipeline.onFiles(folder);
    trade = new Trade(pipeline).until("09:30");
    pipeline.set("orders.watermark", Brake.WATERMARK).set("flink", "{" + QUICK + "}");
  }

  @AfterEach
  void releaseBrake() {
    Brake.release();
  }

  @Test
  void aBugInAGeneratorEndsTheRunAndTheMendedOneGoesOn() {
    Brake.apply(
        row -> {
          throw new IllegalStateException("a bug of the user's");
        });

    var failed = pipeline.run("run");

    assertThat(failed.status()).isOne();
    assertThat(failed.err())
        .contains("failed 3 times in a row", "a bug of the user's", "\"paylake run\" resumes");
    Brake.release();
    trade.finishExactly();
  }

  @Test
  void aJobThatNobodyFollowsEndsItself() throws Exception {
    Brake.apply(
        row -> {
          throw new OutOfMemoryError("Java heap space");
        });
    try (var unfollowed = pipeline.start()) {
      var flink = OwnFlink.of(folder);
      Eventually.await(() -> assertThat(flink.get("jobs").body()).contains("\"FAILED\""));
      assertThat(flink.get("jobs/" + flink.jobId() + "/exceptions").body())
          .contains("Give it more memory");
    }
  }

  @Test
  void anOutageIsOutlasted() {
    var failures = new AtomicInteger();
    Brake.apply(
        row -> {
          if (failures.incrementAndGet() <= 5) {
            throw new UncheckedIOException(new IOException("No space left on device"));
          }
        });

    assertThat(pipeline.ok("run", "--drain").err())
        .contains("No space left", "tries again")
        .doesNotContain("lost");
    trade.assertExact();
  }

  @Test
  void aDroppedTableEndsTheRun() throws Exception {
    try (var run = pipeline.start()) {
      trade.awaitRead();
      new Disk(folder).execute("DELETE FROM iceberg_tables WHERE table_name = 'progress'");
      assertThatThrownBy(() -> run.await(() -> false))
          .hasStackTraceContaining("waiting will not mend that: NoSuchTableException");
    }
  }

  @Test
  void checkpointsWhoseFilesCannotBeWrittenEndTheRun() throws Exception {
    pipeline.set("flink", "{" + QUICK + ", execution.checkpointing.data-inline-threshold: 0}");
    try (var run = pipeline.start()) {
      trade.awaitRead();
      replaceByAFile(jobFolder().resolve("shared"));
      assertThatThrownBy(() -> run.await(() -> false))
          .hasStackTraceContaining("failed 3 times in a row")
          .hasStackTraceContaining("shared");
    }
  }

  @Test
  void aCheckpointFolderThatCannotBeWrittenEndsTheRun() throws Exception {
    try (var run = pipeline.start()) {
      trade.awaitRead();
      replaceByAFile(jobFolder());
      assertThatThrownBy(() -> run.await(() -> false))
          .hasMessageContaining("their folder cannot be written");
    }
  }

  private Path jobFolder() throws IOException {
    String job = OwnFlink.of(folder).jobId();
    try (Stream<Path> found =
        Files.find(new Disk(folder).checkpoints(), 3, (path, attributes) -> path.endsWith(job))) {
      return found.findFirst().orElseThrow();
    }
  }

  /** Rights would not stop a test that runs as root. Flink may make the folder anew meanwhile. */
  private void replaceByAFile(Path directory) {
    Eventually.await(
        () ->
            assertThatCode(
                    () -> {
                      Files.move(directory, folder.resolve("moved-" + UUID.randomUUID()));
                      Files.createFile(directory);
                    })
                .doesNotThrowAnyException());
  }
}
