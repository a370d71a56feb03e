package io.paylake.it.recovery;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Logs;
import io.paylake.common.Eventually;
import io.paylake.it.Pipeline;
import io.paylake.shop.TestKafka;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The stream dies when a commit has reached {@code orders} and {@code payments}, and no more. */
@Tag("slow")
class HalfMadeCommitTest {
  @TempDir Path folder;
  private Pipeline pipeline;
  private Trade trade;

  @BeforeEach
  void crashInTheMiddleOfACommit() throws Exception {
    var disk = new Disk(folder);
    pipeline = Pipeline.onKafka(folder, TestKafka.shared(), 1);
    trade = new Trade(pipeline).until("10:05");
    var err = new StringWriter();
    try (var logs = Logs.open(new PrintWriter(err));
        var crashing = pipeline.start()) {
      pipeline.await("SELECT max(minute) >= '2026-03-02 09:50:00Z' FROM order_metrics", "true");
      disk.blockCommitsTo("order_metrics");
      trade.send(order("late", at("09:10"))).until("11:20");
      Eventually.await(
          () -> assertThat(err.toString()).contains("does not take the commit", "out of order"));
    }
    disk.unblockCommits();
    assertThat(err.toString()).as("one line for all retries").containsOnlyOnce("out of order");
  }

  @Test
  void theNextRunMakesTheRestOfIt() {
    trade.finishExactly();

    assertThat(pipeline.lines("SELECT order_id FROM late_records")).containsExactly("late");
    assertThat(pipeline.lines("SELECT sum(orders_evicted), sum(payments_evicted) FROM corrections"))
        .containsExactly("0,0");
  }

  @Test
  void aRecoveryCountsItsRowsAndReconcileRemovesTheirCopies() throws Exception {
    new Disk(folder).loseCheckpoints();

    pipeline.ok("run", "--drain", "--recover");

    trade.assertExact();
    assertThat(pipeline.lines("SELECT sum(orders_evicted) > 0 FROM corrections"))
        .containsExactly("true");
  }
}
