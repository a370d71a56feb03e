package io.paylake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.shop.ProviderOutage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoCommandTest {
  @TempDir Path folder;

  @Test
  void replacesAnEarlierDemoReachesTheTruthAndLeavesAWarehouseToExplore() throws IOException {
    DemoFolder.claim(folder).close();
    Path notes = Files.writeString(folder.resolve("notes.txt"), "mine");
    Path stale = Files.createDirectories(folder.resolve("warehouse/stale"));

    Cli.Result demo = Cli.ok("demo", "--dir", folder, "--orders=2000");

    assertThat(demo.out()).contains("late_records", "equal the generator's truth");
    ProviderOutage outage = ProviderOutage.in(Demo.shop(2000).build());
    assertThat(demo.out())
        .containsPattern(
            "The provider "
                + outage.provider()
                + " failed all its \\d+ attempts from ..:(09|1.) to ..:(4.|5.)")
        .contains("code was provider_unavailable");
    assertThat(demo.err()).doesNotContain("warning");
    assertThat(notes).hasContent("mine");
    assertThat(stale).doesNotExist();
    Path config = folder.resolve("paylake.yaml");
    String counts = "SELECT count(*), count(corrected_by) > 0 FROM orders";
    assertThat(Cli.ok("query", "-c", config, "--format=csv", counts).out()).contains("2000,true");
    String suggested =
        demo.out().lines().filter(line -> line.contains(" explain ")).findAny().orElseThrow();
    String orderId = suggested.substring(suggested.lastIndexOf(' ') + 1);
    assertThat(Cli.ok("explain", "-c", config, orderId).out()).contains(orderId, "run-1");
    assertThat(Cli.ok("status", "-c", config).out()).contains("The last run read all there was");
    Cli.ok("reconcile", "-c", config);
    Cli.ok("verify", "-c", config);
  }

  @Test
  void leavesAFolderThatItDidNotMakeAlone() throws IOException {
    Path precious = Files.createDirectories(folder.resolve("warehouse/precious"));

    Cli.Result result = Cli.run("demo", "--dir", folder);

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("did not make it", "--dir");
    assertThat(precious).exists();
  }
}
