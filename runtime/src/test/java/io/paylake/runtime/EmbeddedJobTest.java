package io.paylake.runtime;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.flink.JobPlan;
import java.nio.file.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class EmbeddedJobTest {
  @TempDir Path folder;

  @Test
  void failuresThatTheJobItselfDoesNotWatchUseUpItsTries() throws Exception {
    var options = EmbeddedFlink.defaults();
    options.setString("rest.bind-port", "0");
    options.setString("io.tmp.dirs", folder.toString());
    options.setString("restart-strategy.type", "exponential-delay");
    options.setString("restart-strategy.exponential-delay.initial-backoff", "50ms");
    try (var flink = new EmbeddedFlink(options, "failing")) {
      var env = new StreamExecutionEnvironment(options).setParallelism(1);
      env.fromSequence(0, 1).filter(number -> 1 / number > 0).sinkTo(new DiscardingSink<>());
      var job = new EmbeddedJob(flink.cluster().submit(new JobPlan(env)), folder.toString());

      assertThatThrownBy(
              () -> {
                for (int looks = 0; looks < 600 && !job.awaitEnd(100); looks++) {
                  job.requireTriesLeft();
                }
              })
          .hasMessageContainingAll("failed 3 times in a row", "ArithmeticException");
    }
  }
}
