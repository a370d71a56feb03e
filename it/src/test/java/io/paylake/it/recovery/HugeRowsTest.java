package io.paylake.it.recovery;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.JavaCommand;
import io.paylake.it.Pipeline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class HugeRowsTest {
  private static final int ROW_BYTES = 15 << 20;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"run --drain", "load"})
  void sixtyBadRowsOfFifteenMegabytesAreSixtyRejectsInASmallHeap(String command) throws Exception {
    var pipeline =
        Pipeline.onFiles(folder).send(order("a", at("10:00")), payment("a", at("10:01")));
    try (var out = Files.newBufferedWriter(folder.resolve("orders/huge.jsonl"))) {
      for (int row = 0; row < 60; row++) {
        out.write(
            "{\"order_id\":%d,\"order_time\":\"never\",\"note\":\"%s\"}\n"
                .formatted(row, "x".repeat(ROW_BYTES)));
      }
    }

    runInSmallHeap(pipeline, command);
    runInSmallHeap(pipeline, "reconcile --retry-rejects");

    assertThat(
            pipeline.lines(
                "SELECT count(*), min(octet_length(raw)) > %d FROM rejects".formatted(ROW_BYTES)))
        .containsExactly("60,true");
    assertThat(pipeline.lines("SELECT order_id, paid_in_time FROM orders"))
        .containsExactly("a,true");
  }

  private void runInSmallHeap(Pipeline pipeline, String command) throws Exception {
    String[] words = (command + " -c paylake.yaml").split(" ");
    Path output = folder.resolve("output.txt");
    Process child =
        new ProcessBuilder(
                JavaCommand.paylake(List.of("-Xmx768m", "-Djava.io.tmpdir=" + folder), words))
            .directory(pipeline.configFile().getParent().toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(child.waitFor(2, MINUTES)).as(command).isTrue();
      assertThat(child.exitValue()).as(Files.readString(output)).isZero();
    } finally {
      child.destroyForcibly().waitFor();
    }
  }
}
