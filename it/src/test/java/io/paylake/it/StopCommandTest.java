package io.paylake.it;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.runtime.RunSummary;
import io.paylake.runtime.StreamRun;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StopCommandTest {
  @TempDir Path folder;

  @Test
  void stopsAnEmbeddedRunFromWhichTheNextResumes() throws Exception {
    Pipeline pipeline = Pipeline.onFiles(folder).send(order("o1", at("10:00")));
    StreamRun run = pipeline.start();
    var following =
        new FutureTask<RunSummary>(
            () -> {
              try (run) {
                return run.await(() -> false);
              }
            });
    new Thread(following).start();
    pipeline.await("SELECT max(rows_read) FROM progress", "1");

    assertThat(pipeline.ok("stop").out()).contains("Stopped with the savepoint");
    assertThat(pipeline.ok("stop").out()).contains("No stream is running.");
    pipeline.send(payment("o1", at("10:05"))).ok("run", "--drain", "--no-reconcile");

    assertThat(following.get().complete()).isFalse();
    assertThat(pipeline.lines("SELECT order_id, paid_in_time FROM orders"))
        .containsExactly("o1,true");
  }

  @Test
  void findsNothingToStopAfterACrash() throws Exception {
    Pipeline pipeline = Pipeline.onFiles(folder).send(order("o1", at("10:00")));
    try (StreamRun unused = pipeline.start()) {
      pipeline.await("SELECT max(rows_read) FROM progress", "1");
    }

    assertThat(pipeline.ok("stop").out()).contains("No stream is running.");
  }
}
