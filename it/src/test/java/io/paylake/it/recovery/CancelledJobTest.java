package io.paylake.it.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.cli.Cli;
import io.paylake.common.Eventually;
import io.paylake.it.Pipeline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The job is cancelled while a held reader keeps its final savepoint pending. */
@Tag("slow")
@Timeout(120)
class CancelledJobTest {
  private static final String CANCELLED = "cancelled in Flink, with no final commit";

  @TempDir Path folder;
  private Pipeline pipeline;
  private Trade trade;
  private final CountDownLatch held = new CountDownLatch(1);

  @BeforeEach
  void holdTheReader() {
    pipeline = Pipeline.onFiles(folder).set("checkpoints.interval", "1h");
    trade = new Trade(pipeline).until("09:30");
    pipeline.set("orders.watermark", Brake.WATERMARK);
    Brake.apply(
        row -> {
          held.countDown();
          Brake.pause(100_000);
        });
  }

  @AfterEach
  void releaseBrake() {
    Brake.release();
  }

  @Test
  void runEndsAndSaysSo() throws Exception {
    try (var run = pipeline.start()) {
      held.await();
      var stopping = new FutureTask<>(() -> Pipeline.stop(run));
      new Thread(stopping).start();
      cancelOnceASavepointIsPending();
      assertThatThrownBy(stopping::get).hasMessageContaining(CANCELLED);
    }
    Brake.release();
    trade.finishExactly();
  }

  @Test
  void stopEndsToo() throws Exception {
    Path config = pipeline.configFile();
    var run = new FutureTask<>(() -> Cli.run("run", "-c", config));
    new Thread(run).start();
    held.await();
    String address = OwnFlink.of(folder).address().getAuthority();
    var stop = new FutureTask<>(() -> Cli.run("stop", "-c", config, "--cluster", address));
    new Thread(stop).start();

    cancelOnceASavepointIsPending();

    assertThat(List.of(run.get().status(), stop.get().status())).containsOnly(1);
    assertThat(run.get().err()).contains(CANCELLED);
    // The embedded Flink may be gone before stop has asked how the job ended.
    assertThat(stop.get().err()).contains("resumes from its last checkpoint");
  }

  private void cancelOnceASavepointIsPending() throws IOException {
    var flink = OwnFlink.of(folder);
    String job = "jobs/" + flink.jobId();
    Eventually.await(
        () ->
            assertThat(flink.get(job + "/checkpoints").body())
                .contains("\"status\":\"IN_PROGRESS\",\"is_savepoint\":true"));
    assertThat(flink.get(job + "/yarn-cancel").statusCode()).isEqualTo(202);
  }
}
