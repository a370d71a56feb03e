package io.paylake.it.ddl;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static io.paylake.common.Times.MINUTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.common.Fact;
import io.paylake.it.PaylakeProcess;
import io.paylake.it.Pipeline;
import io.paylake.shop.TestKafka;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A warehouse in a Hive metastore, with the jars that the manual's command fetches. {@code
 * .ci/matrix} runs it.
 */
@Timeout(600)
class HiveSuite {
  private static final String JARS = Path.of("../infra/hive/target/lib").toAbsolutePath() + "/*";
  private static final String FIGURES =
      "SELECT count(*), count(*) FILTER (WHERE paid_in_time) FROM orders";

  @TempDir private Path folder;
  private Pipeline pipeline;

  /** Sends an order each minute, and pays every second one. */
  private void trade(int fromMinute, int toMinute) {
    List<Fact> facts = new ArrayList<>();
    for (int minute = fromMinute; minute < toMinute; minute++) {
      facts.add(order("o" + minute, at("08:00") + minute * MINUTE));
      if (minute % 2 == 0) {
        facts.add(payment("o" + minute, at("08:01") + minute * MINUTE));
      }
    }
    pipeline.send(0, facts);
  }

  @Test
  void endsExactAfterAKillAndAReconcileAndTrinoReadsIt() throws Exception {
    try (var metastore = new HiveMetastore(folder)) {
      pipeline =
          Pipeline.onKafka(folder, TestKafka.shared(), 1)
              .set("checkpoints.interval", "1s")
              .setBoth("watermark", "{idle-after: 1h}")
              .set("warehouse.catalog", "{type: hive, uri: '" + metastore.uri() + "'}");
      Cli.Result withoutJars = pipeline.run("status");
      assertThat(withoutJars.err()).contains("infra/hive/pom.xml", "PAYLAKE_CLASSPATH");
      var paylake = new PaylakeProcess(pipeline, Map.of("PAYLAKE_CLASSPATH", JARS));

      trade(0, 100);
      paylake.ok("run", "--once");
      Process stream = paylake.start("run");
      trade(100, 200);
      while (paylake.lines("SELECT 1 FROM orders WHERE order_id = 'o150'").isEmpty()) {
        assertThat(stream.isAlive()).isTrue();
      }
      trade(200, 300);
      stream.destroyForcibly().waitFor();

      pipeline.send(payment("o1", at("08:02")));
      paylake.ok("run", "--drain", "--no-reconcile");
      assertThat(paylake.lines(FIGURES)).containsExactly("300,150");
      paylake.ok("reconcile");
      paylake.ok("verify");
      assertThat(paylake.lines(FIGURES)).containsExactly("300,151");

      try (var trino = new TrinoServer(folder)) {
        assertThat(trino.run(paylake.ok("ddl", "--engine", "trino").out() + FIGURES))
            .containsExactly("300,151");
      }
    }
  }
}
