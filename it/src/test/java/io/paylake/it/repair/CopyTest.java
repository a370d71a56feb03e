package io.paylake.it.repair;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.it.Pipeline;
import io.paylake.runtime.StreamRun;
import io.paylake.warehouse.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class CopyTest {
  @TempDir Path folder;

  @Test
  void aMovedStreamGoesOnFromItsSavepointWithItsAuditAndPendingRecords() throws Exception {
    var shop = LocalShop.onKafka(folder, 1).set("orders.dimensions", "[region]").trade(150);
    Pipeline pipeline = shop.pipeline;
    pipeline.ok("run", "--once");
    // The added column has another field id than a new table would give it.
    shop.set("orders.dimensions", "[region, channel]").pipeline.ok("restate");
    shop.trade(100).pipeline.ok("run", "--once");
    List<String> tables =
        Stream.of(TableName.values())
            .flatMap(name -> pipeline.lines("FROM " + name.label() + " ORDER BY ALL").stream())
            .toList();

    assertThat(pipeline.ok("copy", "--to", shop.configFor("moved")).out())
        .contains("It has the stream's savepoint");
    PathUtils.deleteDirectory(folder.resolve("warehouse"));
    pipeline.set("warehouse.path", "moved");

    assertThat(
            Stream.of(TableName.values())
                .flatMap(name -> pipeline.lines("FROM " + name.label() + " ORDER BY ALL").stream()))
        .isEqualTo(tables);
    pipeline.ok("verify");
    shop.trade(30).assertEndsAsFresh();
    assertThat(pipeline.lines("SELECT DISTINCT epoch FROM progress")).containsExactly("1");
  }

  @Test
  void aBackupBesideTheStreamIsRefreshedAndAStreamStartsFromIt() throws Exception {
    var shop = LocalShop.onKafka(folder, 2).trade(100);
    Pipeline pipeline = shop.pipeline;
    pipeline.ok("run", "--once");
    Path backup = shop.configFor("backup");
    try (StreamRun running = shop.startAndCommit()) {
      assertThat(pipeline.ok("copy", "--to", backup).out()).contains("It has no savepoint");
      shop.trade(100);
      pipeline.await("SELECT count(*) FROM seals", "3");
      pipeline.ok("reconcile");
      pipeline.ok("copy", "--to", backup);
      Pipeline.stop(running);
    }
    Cli.ok("verify", "-c", backup);

    pipeline.set("warehouse.path", "backup");
    shop.trade(30).assertEndsAsFresh();

    Cli.Result overwriting =
        pipeline.set("warehouse.path", "warehouse").run("copy", "--to", backup);
    assertThat(overwriting.err()).contains("has been written to since");
  }

  @Test
  void aTargetWithOtherDataOrInTheSourcesOwnFolderIsRefused() throws IOException {
    var shop = LocalShop.onFiles(folder, 3).trade(40);
    Path other = shop.configFor("other");
    shop.pipeline.ok("load");
    Cli.ok("load", "-c", other);

    assertThat(shop.pipeline.run("copy", "--to", other).err()).contains("holds other data");
    assertThat(shop.pipeline.run("copy", "--to", shop.configFor("warehouse")).err())
        .contains("names the warehouse that is to be copied");
    String otherCatalog =
        "  path: warehouse\n  catalog: {type: jdbc, uri: 'jdbc:sqlite:%s'}"
            .formatted(folder.resolve("second.db"));
    Path sameFolder =
        Files.writeString(
            folder.resolve("same-folder.yaml"),
            Files.readString(other).replace("  path: other", otherCatalog));
    assertThat(shop.pipeline.run("copy", "--to", sameFolder).err()).contains("is another table's");
    shop.assertAsFresh();
    Cli.ok("verify", "-c", other);
  }
}
