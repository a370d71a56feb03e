package io.paylake.it.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.config.Config;
import io.paylake.ingest.time.RunMode;
import io.paylake.it.Pipeline;
import io.paylake.join.start.RunOptions;
import io.paylake.join.start.StartPoint;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class DamagedCheckpointTest {
  private static final String SMALL_FILES =
      "{parallelism.default: 1, execution.checkpointing.data-inline-threshold: 0}";

  private static final Map<String, UnaryOperator<byte[]>> DAMAGES =
      Map.of(
          "emptied", bytes -> new byte[0],
          "cut short", bytes -> Arrays.copyOf(bytes, bytes.length / 2),
          "zeroed", bytes -> new byte[bytes.length],
          "zeroed at the start", bytes -> zeroed(bytes, 0, bytes.length / 3 + 1),
          "zeroed in the middle",
              bytes -> zeroed(bytes, bytes.length / 3, 2 * bytes.length / 3 + 1),
          "zeroed at the end", bytes -> zeroed(bytes, 2 * bytes.length / 3, bytes.length));

  @TempDir Path folder;

  @AfterEach
  void releaseBrake() {
    Brake.release();
  }

  private static byte[] zeroed(byte[] bytes, int from, int to) {
    byte[] damaged = bytes.clone();
    Arrays.fill(damaged, from, to, (byte) 0);
    return damaged;
  }

  @Test
  void anyDamageToAnyFileIsRefusedByName() throws Exception {
    var pipeline = Pipeline.onFiles(folder).set("flink", SMALL_FILES);
    new Trade(pipeline).until("10:05");
    pipeline.ok("run", "--once");
    List<Path> files = filesUnder(new Disk(folder).saved().get(0));
    assertThat(files).hasSizeGreaterThan(10);

    Config config = pipeline.config();
    try (Warehouse warehouse = Warehouse.open(config)) {
      StreamStatus status = StreamStatus.read(warehouse);
      ThrowingCallable start =
          () -> StartPoint.choose(config, warehouse, status, RunOptions.of(RunMode.LIVE));
      for (Path file : files) {
        byte[] sound = Files.readAllBytes(file);
        for (var damage : DAMAGES.entrySet()) {
          byte[] damaged = damage.getValue().apply(sound);
          if (!Arrays.equals(damaged, sound)) {
            Files.write(file, damaged);
            assertThatThrownBy(start, "%s, %s", file, damage.getKey())
                .hasMessageContainingAll(file.getFileName().toString(), "--recover");
          }
        }
        Files.delete(file);
        assertThatThrownBy(start)
            .hasMessageContainingAll(
                file.endsWith("_metadata") ? "no checkpoint" : file + " is missing", "--recover");
        Files.write(file, sound);
      }
      assertThatCode(start).doesNotThrowAnyException();
    }
  }

  @Test
  void aCheckpointDamagedUnderARunningJobEndsItAndRecoverIsTheWayOut() throws Exception {
    var pipeline = Pipeline.onFiles(folder).set("flink", SMALL_FILES);
    var trade = new Trade(pipeline).until("10:05");
    pipeline.set("orders.watermark", Brake.WATERMARK);
    var damaged = new AtomicBoolean();
    try (var run = pipeline.start()) {
      trade.awaitRead();
      // The held reader lets no checkpoint pass.
      Brake.apply(
          row -> {
            Brake.release();
            Brake.pause(2_000);
            damaged.set(zeroSharedFiles() > 0);
            throw new UncheckedIOException(new IOException("Broken pipe"));
          });
      trade.until("10:20");
      assertThatThrownBy(() -> run.await(() -> false))
          .hasStackTraceContaining("Its state cannot be read. \"paylake run --recover\"");
    }
    assertThat(damaged).isTrue();

    var refused = pipeline.run("run", "--drain");
    assertThat(refused.status()).isOne();
    assertThat(refused.err()).contains("/shared/", "is damaged", "--recover");
    pipeline.ok("run", "--drain", "--recover");
    trade.assertExact();
  }

  private int zeroSharedFiles() {
    try {
      List<Path> shared =
          filesUnder(new Disk(folder).checkpoints()).stream()
              .filter(file -> file.getParent().endsWith("shared"))
              .toList();
      for (Path file : shared) {
        Files.write(file, new byte[(int) Files.size(file)]);
      }
      return shared.size();
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private static List<Path> filesUnder(Path root) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }
}
