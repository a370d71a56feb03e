package io.paylake.it.recovery;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.JavaCommand;
import io.paylake.it.Pipeline;
import io.paylake.shop.TestKafka;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SignalTest {
  private final List<Process> children = new ArrayList<>();

  @TempDir Path folder;

  @AfterEach
  void endChildren() throws InterruptedException {
    for (Process child : children) {
      child.destroyForcibly().waitFor();
    }
  }

  @Test
  void killNineLosesNothingAndSigtermEndsWithAFinalCommit() throws Exception {
    var pipeline = Pipeline.onKafka(folder, TestKafka.shared(), 1);
    pipeline.set("checkpoints.interval", "200ms");
    var trade = new Trade(pipeline).until("09:50");
    Warehouse.openForWriting(pipeline.config()).close();

    Process killed = run(pipeline, "killed.txt");
    trade.awaitRead();
    assertThat(pipeline.run("run").err()).contains("Another stream is writing");
    trade.until("10:30");
    killed.destroyForcibly().waitFor();

    trade.until("10:50");
    Process stopped = run(pipeline, "stopped.txt");
    trade.awaitRead();
    stopped.destroy();

    assertThat(stopped.waitFor(2, MINUTES)).isTrue();
    assertThat(folder.resolve("stopped.txt")).content().contains("final commit", "Sealed until");
    assertThat(stopped.exitValue()).isZero();
    assertThat(new Disk(folder).saved()).anyMatch(path -> path.toString().contains("savepoint-"));
    try (Warehouse warehouse = Warehouse.open(pipeline.config())) {
      assertThat(StreamStatus.read(warehouse).heartbeat()).isNull();
    }
    pipeline.ok("run", "--drain", "--no-reconcile");
    trade.assertExact();
  }

  private Process run(Pipeline pipeline, String output) throws IOException {
    var options = List.of("-Xmx512m", "-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + folder);
    String config = pipeline.configFile().toString();
    Process child =
        new ProcessBuilder(JavaCommand.paylake(options, "run", "-c", config))
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(output).toFile())
            .start();
    children.add(child);
    return child;
  }
}
