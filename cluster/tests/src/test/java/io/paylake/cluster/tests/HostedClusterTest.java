package io.paylake.cluster.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.paylake.cli.Cli;
import io.paylake.it.PaylakeProcess;
import io.paylake.it.TestCertificate;
import io.paylake.it.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Clusters as a provider runs them: REST over TLS, checkpoints in S3, and an upgrade of Flink. */
@Tag("matrix")
@Timeout(900)
class HostedClusterTest {
  @TempDir Path folder;

  @Test
  void aStreamMovesWithItsSavepointInS3FromFlink1To2() throws Exception {
    TestDatabase database = TestDatabase.postgres();
    Path keys = TestCertificate.in(folder).store();
    try (var store = new ObjectStore();
        var shop = new ClusterShop(folder);
        Flink old = cluster("1.20.1", keys, store);
        Flink upgraded = cluster("2.2.0", keys, store)) {
      Map<String, String> options = new HashMap<>(store.flinkOptions());
      options.put("security.ssl.rest.truststore", keys.toString());
      options.put("security.ssl.rest.truststore-password", TestCertificate.PASSWORD);
      shop.pipeline()
          .set(
              "warehouse.catalog",
              "{type: jdbc, uri: '%s', jdbc.user: %s, jdbc.password: %s}"
                  .formatted(database.url(), database.user(), database.password()))
          .set("checkpoints.path", "s3://lake/checkpoints")
          .set("flink", new ObjectMapper().writeValueAsString(options));

      shop.playUntilMinute(70);
      PaylakeProcess paylake = start(old, shop);
      paylake.ok("run", "--cluster", old.address());
      shop.awaitCommitted();
      String savepoint = paylake.ok("stop").out().strip().replaceFirst(".* ", "");
      assertThat(savepoint).startsWith("s3://lake/checkpoints/");
      old.close();

      shop.playUntilMinute(120);
      paylake = start(upgraded, shop);
      assertRefusedWithoutOneOfItsFiles(savepoint, store, paylake, upgraded);
      assertThat(paylake.ok("run", "--cluster", upgraded.address()).err())
          .contains("starting from " + savepoint);
      shop.awaitCommitted();
      assertThat(paylake.run("status", "--format", "json").out()).contains("RUNNING");
      paylake.ok("stop");

      shop.playTheRest();
      paylake.ok("run", "--drain");
      shop.assertExact();
      assertThat(old.logs() + upgraded.logs())
          .doesNotContain(ObjectStore.SECRET, TestCertificate.PASSWORD);
    }
  }

  private static Flink cluster(String version, Path keys, ObjectStore store) throws IOException {
    Stream<String> tls =
        Stream.of(
            "security.ssl.rest.enabled: true",
            "security.ssl.algorithms: TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
            "security.ssl.rest.keystore: " + keys,
            "security.ssl.rest.keystore-password: " + TestCertificate.PASSWORD,
            "security.ssl.rest.key-password: " + TestCertificate.PASSWORD);
    Stream<String> s3 =
        store.flinkOptions().entrySet().stream()
            .map(each -> each.getKey() + ": " + each.getValue());
    return new Flink("hosted", version, Stream.concat(tls, s3).toArray(String[]::new));
  }

  private static PaylakeProcess start(Flink flink, ClusterShop shop) throws IOException {
    flink.startTaskManager(1);
    flink.startSession();
    return new PaylakeProcess(
        shop.pipeline(), Map.of("FLINK_PLUGINS_DIR", flink.plugins().toString()));
  }

  private static void assertRefusedWithoutOneOfItsFiles(
      String savepoint, ObjectStore store, PaylakeProcess paylake, Flink flink) throws Exception {
    String file =
        store.objects().stream()
            .filter(
                name ->
                    ("s3://lake/" + name).startsWith(savepoint + "/")
                        && !name.matches(".*/(_metadata)?"))
            .findAny()
            .orElseThrow();
    byte[] content = store.take(file);

    Cli.Result refused = paylake.run("run", "--cluster", flink.address());

    assertThat(refused.err()).contains(file + " is missing");
    assertThat(refused.status()).isEqualTo(1);
    store.put(file, content);
  }
}
