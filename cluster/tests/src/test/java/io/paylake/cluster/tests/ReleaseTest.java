package io.paylake.cluster.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked away from the sources, and reached through a link. */
@Timeout(600)
class ReleaseTest {
  private static final String VERSION = System.getProperty("paylake.version");

  @TempDir static Path folder;

  @BeforeAll
  static void unpack() throws Exception {
    Path archive = Flink.ROOT.resolve("dist/target/paylake-" + VERSION + ".tar.gz");
    shell("mkdir 'my tools' && tar -xf \"$1\" -C 'my tools'", archive.toString());
    shell("ln -s 'my tools'/paylake-*/bin/paylake paylake");
  }

  @Test
  void runsTheDemo() throws Exception {
    shell("./paylake demo --dir demo --orders 1000");

    assertThat(
            shell(
                "./paylake query -c demo/paylake.yaml --format csv 'SELECT count(*) n FROM orders'"))
        .isEqualToNormalizingNewlines("n\n1000\n");
  }

  @Test
  void tellsItsVersion() throws Exception {
    assertThat(shell("./paylake --version")).isEqualTo("paylake " + VERSION + "\n");
  }

  @Test
  void completesCommandsAndOptions() throws Exception {
    String complete =
        "source <(./paylake completion); COMP_WORDS=(paylake \"$@\"); COMP_CWORD=$#;"
            + " COMP_LINE=\"paylake $*\"; _complete_paylake; echo \"${COMPREPLY[@]}\"";

    assertThat(shell(complete, "reco")).isEqualTo("reconcile\n");
    assertThat(shell(complete, "run", "--clu")).isEqualTo("--cluster\n");
  }

  @Test
  void holdsAJobJarWithoutFlinkTheBrokerOrDuckDb() throws Exception {
    Path jar = folder.resolve("my tools/paylake-" + VERSION + "/paylake-job.jar");
    try (var entries = new ZipFile(jar.toFile())) {
      assertThat(entries.stream().map(ZipEntry::getName))
          .anyMatch(name -> name.startsWith("lib/kafka-clients"))
          .noneMatch(name -> name.matches("lib/(flink-|kafka_|duckdb|paylake-cli).*"));
    }
  }

  /** Runs a script that must succeed, and returns its output. */
  private static String shell(String script, String... arguments) throws Exception {
    var builder = new ProcessBuilder("bash", "-c", script, "bash").directory(folder.toFile());
    builder.command().addAll(List.of(arguments));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("PAYLAKE_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    int status = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start().waitFor();
    assertThat(status).as("%s: %s", script, Files.readString(err)).isZero();
    return Files.readString(out);
  }
}
