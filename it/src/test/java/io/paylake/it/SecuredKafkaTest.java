package io.paylake.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.shop.LocalBroker;
import io.paylake.shop.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecuredKafkaTest {
  static final String EXAMPLE = "secured-kafka";

  private static final String PASSWORD = "c0rrect-h0rse";
  private static final String LOGIN =
      "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"shop\" password=\""
          + PASSWORD
          + "\";";

  @TempDir Path folder;

  @Test
  void scramLetsEveryCommandInAndItsPasswordAppearsNowhere() throws IOException {
    try (LocalBroker broker = startSecured()) {
      String servers = broker.bootstrapServers();
      Example example = example("right", servers, PASSWORD);
      Path properties =
          Files.write(
              folder.resolve("client.properties"),
              List.of(
                  "security.protocol=SASL_PLAINTEXT",
                  "sasl.mechanism=SCRAM-SHA-256",
                  "sasl.jaas.config=" + LOGIN));
      List<Cli.Result> results = new ArrayList<>();

      results.add(
          Cli.ok(
              "init",
              "--kafka",
              servers,
              "--kafka-properties",
              properties,
              "-o",
              "-",
              "orders",
              "payments"));
      assertThat(results.get(0).out()).contains("sasl.jaas.config: ${KAFKA_SASL_JAAS_CONFIG}");
      results.add(Cli.ok("check", "-c", example.file()));
      results.add(Cli.ok("run", "--drain", "--no-reconcile", "-c", example.file()));
      assertThat(example.answer()).isEqualTo("1=5.00,1,0");

      for (String wrong : List.of(PASSWORD + "x", "\" " + PASSWORD)) {
        Cli.Result refused = Cli.run("check", "-c", example("wrong", servers, wrong).file());
        assertThat(refused.status()).isNotZero();
        assertThat(refused.err()).containsAnyOf("Authentication failed", "sasl.jaas.config");
        results.add(refused);
      }

      assertThat(results.toString()).doesNotContain(PASSWORD);
      try (Stream<Path> stored = Files.walk(folder.resolve("right/warehouse"))) {
        List<Path> files = stored.filter(Files::isRegularFile).toList();
        assertThat(files).anyMatch(file -> file.toString().endsWith(".log"));
        assertThat(files)
            .allSatisfy(
                file ->
                    assertThat(Files.readString(file, ISO_8859_1).contains(PASSWORD))
                        .as("%s", file)
                        .isFalse());
      }
    }
  }

  private Example example(String name, String servers, String password) throws IOException {
    return Example.copy(
        EXAMPLE,
        folder.resolve(name),
        Map.of(
            "KAFKA_SERVERS",
            servers,
            "KAFKA_PROTOCOL",
            "SASL_PLAINTEXT",
            "KAFKA_USER",
            "shop",
            "KAFKA_PASSWORD",
            password));
  }

  /** The user and the records are put in while the broker is still open to all. */
  private LocalBroker startSecured() {
    Path data = folder.resolve("broker");
    try (LocalBroker open = LocalBroker.start(data)) {
      TestKafka kafka = new TestKafka(open.bootstrapServers());
      try (Admin admin = kafka.admin()) {
        var scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4096);
        TestKafka.await(
            admin
                .alterUserScramCredentials(
                    List.of(new UserScramCredentialUpsertion("shop", scram, PASSWORD)))
                .all());
        TestKafka.await(
            admin
                .createTopics(
                    List.of(
                        new NewTopic("orders", 1, (short) 1),
                        new NewTopic("payments", 1, (short) 1)))
                .all());
      }
      kafka.send("orders", 0, "{\"order_id\":1,\"amount\":5,\"order_time\":1772445600}");
      kafka.send("payments", 0, "{\"order_id\":1,\"amount\":5,\"pay_time\":1772445660}");
    }
    return LocalBroker.start(
        data,
        Map.of(
            "listener.security.protocol.map", "CLIENT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
            "sasl.enabled.mechanisms", "SCRAM-SHA-256",
            "sasl.mechanism.inter.broker.protocol", "SCRAM-SHA-256",
            "listener.name.client.scram-sha-256.sasl.jaas.config", LOGIN));
  }
}
