package io.paylake.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.common.config.Config;
import io.paylake.shop.TestKafka;
import io.paylake.shop.Traffic;
import io.paylake.shop.Truth;
import io.paylake.shop.TruthComparison;
import io.paylake.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class GeneratedTrafficTest {
  @TempDir Path folder;

  @Test
  void damagedCsvRowsAreRejectedAndTheRestGivesTheTruth() {
    Traffic traffic =
        Traffic.shop().withSetbacks().orders(2000).late(0.05).duplicates(0.1).dirty(0.05).build();
    Cli.ok(
        "generate",
        "--to",
        folder,
        "--format=csv",
        "--orders=2000",
        "--late=5%",
        "--duplicates=10%",
        "--dirty=5%",
        "--start",
        Instant.ofEpochMilli(traffic.start()));

    Path config = folder.resolve("paylake.yaml");
    Cli.ok("run", "--drain", "-c", config);

    Truth truth = Truth.of(traffic);
    try (Warehouse warehouse = Warehouse.open(Config.load(config))) {
      assertThat(TruthComparison.of(traffic, warehouse))
          .isEqualTo(
              new TruthComparison(
                  2000 + truth.payments() + truth.failedAttempts(), List.of(), List.of()));
      assertThat(warehouse.rejects().rows()).isNotEmpty();
    }
  }

  @Test
  void sendsToTheTopicsOfAConfigurationAndCreatesThem() throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("paylake.yaml"),
            """
            orders: {kafka: {bootstrap-servers: "%1$s", topic: generated-orders}}
            payments: {kafka: {bootstrap-servers: "%1$s", topic: generated-payments}}
            window: 3m
            warehouse: {path: warehouse}
            """
                .formatted(TestKafka.shared().bootstrapServers()));

    String out = Cli.ok("generate", "-c", config, "--duration=1m", "--partitions=1").out();

    assertThat(out).contains("paid within 3m");
    var partition = new TopicPartition("generated-orders", 0);
    try (Admin admin = TestKafka.shared().admin()) {
      var ends = admin.listOffsets(Map.of(partition, OffsetSpec.latest()));
      assertThat(TestKafka.await(ends.partitionResult(partition)).offset()).isEqualTo(600);
    }
  }
}
