package io.paylake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitCommandTest {
  @TempDir Path folder;

  @Test
  void writesAConfigurationThatCheckTakesAndReplacesItOnlyWhenAsked() {
    Path export = Path.of("../examples/csv-export/export.csv");
    Path output = folder.resolve("paylake.yaml");

    assertThat(Cli.ok("init", export, "-o", output).err()).contains("names no zone");
    assertThat(Cli.ok("check", "-c", output).out()).contains("ready to run");
    assertThat(Cli.run("init", export, "-o", output).err()).contains("--force");
    Cli.ok("init", export, "-o", output, "--force", "--time-zone", "Asia/Shanghai");
    assertThat(output).content().contains("time-zone: Asia/Shanghai");
  }

  @Test
  void anIncompleteDraftIsWrittenButFails() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("o.csv"), "订单编号,创建时间\n1,2026-03-02 10:00\n", Charset.forName("GBK"));
    Path output = folder.resolve("paylake.yaml");

    Cli.Result result = Cli.run("init", file, "--encoding", "GBK", "-o", output);

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("No field was found for payments.fields.time");
    assertThat(Cli.run("check", "-c", output).err()).contains("payments.fields.time has no value");
  }
}
