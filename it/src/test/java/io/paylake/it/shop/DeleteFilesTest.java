package io.paylake.it.shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.common.config.Config;
import io.paylake.warehouse.OtherEngine;
import io.paylake.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another engine has deleted rows by merge-on-read. */
@Tag("slow")
class DeleteFilesTest {
  @TempDir Path folder;

  @Test
  void theStreamGoesOnAndARefusedReconcileStillLooksAfterTheOtherTables() throws IOException {
    var shop =
        new CsvShop(folder)
            .configure(
                "orders: {files: orders}\npayments: {files: payments}\nretention: {most-snapshots: 1}");
    trade(shop, 10);
    try (Warehouse warehouse = Warehouse.open(Config.load(shop.config()))) {
      var orders = new OtherEngine(warehouse.orders());
      var payments = new OtherEngine(warehouse.payments());
      orders.addDeleteFile();
      trade(shop, 12);
      assertThat(payments.files()).hasSizeGreaterThan(1);
      int ordersFiles = orders.files().size();

      Cli.Result refused = shop.run("reconcile");

      assertThat(refused.status()).isOne();
      assertThat(refused.err()).contains("orders has delete files", "rewrite_data_files");
      assertThat(payments.files()).hasSize(1);
      assertThat(orders.files()).hasSize(ordersFiles);
      assertThat(orders.iceberg().snapshots()).hasSize(1);
    }
  }

  /** The second order moves time on, so that the first is stored. */
  private static void trade(CsvShop shop, int hour) throws IOException {
    List<String> rows =
        Stream.of(hour, hour + 1).map("o%d,2026-03-02 %1$d:00:00"::formatted).toList();
    shop.write("orders/" + hour + ".csv", "order_id,order_time", rows.stream());
    shop.write("payments/" + hour + ".csv", "order_id,pay_time", rows.stream());
    shop.ok("run", "--once");
  }
}
