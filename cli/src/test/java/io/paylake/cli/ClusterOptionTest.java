package io.paylake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.shop.TestInputs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is refused before any cluster is asked. */
class ClusterOptionTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"run", "reconcile"})
  void refusesAnSqliteCatalog(String command) {
    Cli.Result result =
        Cli.run(command, "--cluster", "127.0.0.1:0", "-c", TestInputs.onFiles(folder).configFile());

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("SQLite", "warehouse.catalog");
    assertThat(folder.resolve("warehouse")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ftp://127.0.0.1:0", "http://me:hunter2@127.0.0.1:0", "a b", ""})
  void refusesAnAddressOfAnotherShape(String address) {
    Cli.Result result =
        Cli.run("run", "--cluster", address, "-c", TestInputs.onFiles(folder).configFile());

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("http://jobmanager:8081").doesNotContain("hunter2");
  }

  @Test
  void refusesAnObjectStoreWithoutACatalog() {
    Cli.Result result =
        Cli.run(
            "run",
            "-c",
            TestInputs.onFiles(folder).set("warehouse.path", "s3://lake/w").configFile());

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("warehouse.path", "warehouse.catalog");
  }
}
