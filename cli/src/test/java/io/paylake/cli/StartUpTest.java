package io.paylake.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartUpTest {
  @Test
  void aConfigErrorLoadsNoEngineAndIsUtf8InAnyLocale(@TempDir Path folder) throws Exception {
    Path config = Files.writeString(folder.resolve("paylake.yaml"), "订单: {}");
    List<String> command =
        JavaCommand.paylake(List.of("-verbose:class"), "run", "-c", config.toString());
    var builder = new ProcessBuilder(command);
    builder.environment().put("LC_ALL", "C");

    Process process = builder.start();
    List<String> loaded = process.inputReader(UTF_8).lines().toList();

    assertThat(process.errorReader(UTF_8).lines()).anyMatch(line -> line.contains("订单 is not"));
    assertThat(process.waitFor()).isEqualTo(2);
    assertThat(loaded.stream().filter(line -> line.contains("] io.paylake."))).isNotEmpty();
    assertThat(loaded.stream().filter(line -> line.matches(".*] org.apache.(flink|iceberg).*")))
        .isEmpty();
  }
}
