package io.paylake.it.repair;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Times;
import io.paylake.it.Pipeline;
import io.paylake.runtime.StreamRun;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class DeleteTest {
  private static final String TESTER = "user_id = 'user3x'";

  @TempDir Path folder;

  @Test
  void ordersGoWithTheirPaymentsBesideTheStreamAndStayOutOfAReplayAndARestate() throws Exception {
    var shop = LocalShop.onKafka(folder, 1).trade(200);
    Pipeline pipeline = shop.pipeline;
    pipeline.ok("run", "--once");
    try (StreamRun running = shop.startAndCommit()) {
      assertThat(shop.delete(TESTER).out())
          .contains("Stored orders that match", "has not finished");
      assertThat(pipeline.lines("FROM orders WHERE hour(order_time) < 22 AND " + TESTER)).isEmpty();
      assertThat(pipeline.ok("verify").err()).contains("that delete removed");
      Pipeline.stop(running);
    }
    shop.replay().trade(40).assertEndsAsFresh();

    shop.zone("Asia/Shanghai").pipeline.ok("restate");
    shop.assertAsFresh();
  }

  @Test
  void ordersStayOutUnderMendedIds() {
    var shop = LocalShop.onFiles(folder, 2).trade(90);
    shop.pipeline.ok("load");
    shop.delete(TESTER);

    shop.set("orders.fields", "{id: [currency, order_id]}")
        .set("payments.fields", "{order: [currency, order_id]}")
        .pipeline
        .ok("restate");

    shop.assertAsFresh();
  }

  @Test
  void anotherOrderWithTheSameIdKeepsItsPaymentsAndAnUndoBringsAllBack() {
    long later = at("10:00") + 2 * Times.DAY;
    Pipeline pipeline =
        Pipeline.onFiles(folder)
            .send(
                order("7", at("10:00")),
                payment("7", "slow", at("10:00") + 30 * Times.HOUR, 100),
                order("7", later),
                payment("7", "quick", later - 1_000, 100));
    pipeline.ok("load");
    String payments = "SELECT payment_id FROM payments ORDER BY 1";

    assertThat(pipeline.run("delete", "--where", "colour = 'red'").status()).isEqualTo(2);
    assertThat(pipeline.ok("delete", "--where", "false").out()).contains("No stored order matches");
    assertThat(pipeline.ok("delete", "--where", "NOT paid_in_time", "--dry-run").out())
        .containsPattern("2026-03-02 +EUR +1 +0");
    assertThat(pipeline.lines(payments)).containsExactly("quick", "slow");
    String run = LocalShop.runOf(pipeline.ok("delete", "--where", "NOT paid_in_time -- a remark"));
    assertThat(pipeline.ok("load").out()).contains("kept out: 2");
    assertThat(pipeline.lines(payments)).containsExactly("quick");
    assertThat(pipeline.ok("explain", "7").out()).contains("Deleted");

    // An id that the shop uses again keeps out no other order.
    pipeline.send(order("7", at("10:00") + 23 * Times.HOUR + 1_000)).ok("load");
    assertThat(pipeline.lines("SELECT count(*) FROM orders")).containsExactly("2");

    pipeline.ok("reconcile", "--undo", run);
    assertThat(pipeline.lines(payments)).containsExactly("quick", "slow");
    assertThat(pipeline.lines("FROM rejects")).isEmpty();
    pipeline.ok("verify");
  }
}
