package io.paylake.it.repair;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Dimensions;
import io.paylake.common.Input;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Version;
import io.paylake.it.Pipeline;
import io.paylake.runtime.StreamRun;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class EraseTest {
  private static final String FIGURES = "SELECT * EXCLUDE (state) FROM pay_rate_hourly";

  /** It sorts first, so that it is the lower bound of every file that holds it. */
  private static final String USER = "user0x";

  @TempDir Path folder;

  @Test
  void noFileHoldsTheIdAfterwardsNorAfterAReplayAndTheFiguresStay() throws Exception {
    var shop = LocalShop.onKafka(folder, 1).set("orders.dimensions", "{buyer: user_id}").trade(150);
    Pipeline pipeline = shop.pipeline;
    String[] broken = {"{\"user_id\":\"user0x\",", "{\"user_id\":\"user0xy\","};
    pipeline.sendText(Input.ORDERS, 0, broken).ok("run", "--once");
    pipeline.ok("reconcile");
    pipeline.ok("copy", "--to", shop.configFor("backup"));
    List<String> figures = pipeline.lines(FIGURES);
    assertThat(filesWithTheId("warehouse"))
        .anyMatch(name -> name.endsWith(".avro"))
        .anyMatch(name -> name.endsWith(".parquet"));

    try (StreamRun running = shop.startAndCommit()) {
      assertThat(pipeline.run("erase", "--user", USER).err())
          .contains("The stream is running. Stop it first");
      Pipeline.stop(running);
    }
    shop.erase(USER);

    assertThat(filesWithTheId("warehouse")).isEmpty();
    assertThat(pipeline.lines(FIGURES)).isEqualTo(figures);
    assertThat(pipeline.lines("SELECT count(*), count(raw) FROM rejects")).containsExactly("2,1");
    assertThat(pipeline.run("reconcile", "--undo", "run-1").err()).contains("erased a user");
    pipeline.ok("verify");
    pipeline.ok("copy", "--to", shop.configFor("backup"));
    assertThat(filesWithTheId("backup")).isEmpty();

    shop.replay().trade(60).pipeline.sendText(Input.ORDERS, 0, broken).ok("run", "--drain");
    assertThat(filesWithTheId("warehouse")).isEmpty();
    assertThat(
            pipeline.lines(
                "SELECT count(DISTINCT user_id), count(DISTINCT buyer) FROM orders WHERE user_id LIKE 'erased-%'"))
        .containsExactly("1,1");
    pipeline.ok("verify");
  }

  @Test
  void filesThatAnUndoPutBackSurviveAndADimensionGoesByItsStoredMapping() throws Exception {
    var shop = LocalShop.onFiles(folder, 2).set("orders.dimensions", "{buyer: user_id}").trade(90);
    Pipeline pipeline = shop.pipeline;
    pipeline.ok("load");
    List<String> figures = pipeline.lines(FIGURES);
    pipeline.ok(
        "reconcile", "--undo", LocalShop.runOf(pipeline.ok("delete", "--where", "paid_in_time")));

    pipeline.set("orders.dimensions", "[]").ok("erase", "--user", USER);

    assertThat(pipeline.lines(FIGURES)).isEqualTo(figures);
    assertThat(filesWithTheId("warehouse")).isEmpty();
    pipeline.ok("verify");
    assertThat(pipeline.run("erase", "--user", Character.toString(0xFFFD)).err())
        .contains("LC_ALL");
  }

  @Test
  void aPseudonymThatSortsAfterAConflictDoesNotCostTheOrder() {
    Pipeline pipeline =
        Pipeline.onFiles(folder).send(orderOf("a"), orderOf("b"), payment("1", at("10:01")));
    pipeline.ok("load");

    pipeline.ok("erase", "--user", "a");
    pipeline.ok("reconcile", "--from", "2026-03-02");

    assertThat(pipeline.lines("SELECT left(user_id, 7), paid_in_time FROM orders"))
        .containsExactly("erased-,true");
    pipeline.ok("verify");
  }

  private static Order orderOf(String user) {
    return new Order("1", user, Money.ABSENT, null, Dimensions.NONE, at("10:00"), Version.EVENT);
  }

  /** Looks into every file of the tables, whether or not a snapshot names it. */
  private List<String> filesWithTheId(String warehouse) throws Exception {
    List<String> holding = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder.resolve(warehouse).resolve("paylake"));
        var duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (Pattern.compile("\\b" + USER + "\\b").matcher(textOf(file, duckDb)).find()) {
          holding.add(file.getFileName().toString());
        }
      }
    }
    return holding;
  }

  private static String textOf(Path file, Connection duckDb) throws Exception {
    var text = new StringBuilder(Files.readString(file, StandardCharsets.ISO_8859_1));
    if (file.toString().endsWith(".avro")) {
      try (var entries = new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
        entries.forEach(text::append);
      }
    } else if (file.toString().endsWith(".parquet")) {
      try (var rows =
          duckDb
              .createStatement()
              .executeQuery("SELECT t::VARCHAR FROM read_parquet('" + file + "') t")) {
        while (rows.next()) {
          text.append(rows.getString(1).replace("\\x22", " "));
        }
      }
    }
    return text.toString();
  }
}
