package io.paylake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.it.dashboard.Browser;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class DemoBrowserSuite {
  @RegisterExtension static final Browser BROWSER = new Browser();

  @Test
  void theLiveDemoFillsThePageAndStopsCleanly(@TempDir Path folder) throws Exception {
    var out = new StringWriter();
    var err = new PrintWriter(new StringWriter());
    try (DemoFolder demo = DemoFolder.claim(folder)) {
      new LiveDemo(demo, 5000, new PrintWriter(out), err)
          .run(
              0,
              () -> {
                BROWSER.open(
                    URI.create(out.toString().replaceFirst("(?s).*(http\\S+).*", "$1")), "");
                BROWSER.see("#now", "provisional", "%");
                BROWSER.see("#failures", "%");
                BROWSER.inspect("demo");
                return true;
              });
      assertThat(out.toString()).contains("The tables stay in");
      Cli.ok("verify", "-c", demo.config());
    }
  }
}
