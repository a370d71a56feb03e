package io.paylake.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.shop.LocalBroker;
import io.paylake.shop.TestKafka;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SecuredKafkaTest {
  static final String EXAMPLE = "secured-kafka";

  private static final String PASSWORD = "c0rrect-h0rse";
  private static final String LOGIN =
      "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"shop\" password=\""
          + PASSWORD
          + "\";";

  @TempDir Path folder;

  private TestCertificate certificate;

  @Test
  void theDocumentedRightsLetEveryCommandInOverTlsAndThePasswordAppearsNowhere() throws Exception {
    certificate = TestCertificate.in(folder);
    try (LocalBroker broker = startSecured()) {
      String servers = broker.bootstrapServers();
      Example example = example("right", servers, PASSWORD);
      Path properties =
          Files.write(
              folder.resolve("client.properties"),
              List.of(
                  "security.protocol=SASL_SSL",
                  "ssl.truststore.location=" + certificate.store(),
                  "ssl.truststore.password=" + TestCertificate.PASSWORD,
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
      for (String command : List.of("reconcile", "status", "advise", "restate --from 2026-03-02")) {
        results.add(
            Cli.ok(
                Stream.concat(Stream.of(command.split(" ")), Stream.of("-c", example.file()))
                    .toArray()));
      }
      assertOnlyTheDocumentedRightsAreThere(properties, servers);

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

  private static void assertOnlyTheDocumentedRightsAreThere(Path file, String servers)
      throws IOException {
    var properties = new Properties();
    properties.load(new StringReader(Files.readString(file) + "bootstrap.servers=" + servers));
    try (Admin admin = Admin.create(properties)) {
      assertThat(TestKafka.await(admin.listTopics().names()))
          .containsExactlyInAnyOrder("orders", "payments", "paylake-live");
      assertThat(
              TestKafka.await(
                      admin
                          .listConsumerGroupOffsets("paylake-orders")
                          .partitionsToOffsetAndMetadata())
                  .values())
          .map(OffsetAndMetadata::offset)
          .containsExactly(1L);
    }
  }

  private Example example(String name, String servers, String password) throws IOException {
    Example example =
        Example.copy(
            EXAMPLE,
            folder.resolve(name),
            Map.of(
                "KAFKA_SERVERS",
                servers,
                "KAFKA_PROTOCOL",
                "SASL_SSL",
                "KAFKA_USER",
                "shop",
                "KAFKA_PASSWORD",
                password));
    String trust =
        "&secured\n      ssl.truststore.location: %s\n      ssl.truststore.password: %s"
            .formatted(certificate.store(), TestCertificate.PASSWORD);
    String feed =
        "\nlive: {kafka: {bootstrap-servers: '%s', properties: *secured}}".formatted(servers);
    Files.writeString(
        example.file(), Files.readString(example.file()).replace("&secured", trust) + feed);
    return example;
  }

  /** Returns the rights in the manual's table that are needed always, or for the live feed. */
  private static List<AclBinding> documentedRights() throws IOException {
    Map<String, List<ResourcePattern>> resources =
        Map.of(
            "each input's topics", List.of(resource(TOPIC, "orders"), resource(TOPIC, "payments")),
            "each input's group",
                List.of(resource(GROUP, "paylake-orders"), resource(GROUP, "paylake-payments")),
            "the live feed's topic", List.of(resource(TOPIC, "paylake-live")));
    List<AclBinding> rights = new ArrayList<>();
    Matcher row =
        Pattern.compile("(?m)^\\| `(\\w+)` \\| (.+?) \\|")
            .matcher(Files.readString(Path.of("../docs/kafka.md")));
    while (row.find()) {
      var operation = AclOperation.fromString(row.group(1).replaceAll("\\B(?=[A-Z])", "_"));
      var entry = new AccessControlEntry("User:shop", "*", operation, AclPermissionType.ALLOW);
      resources.get(row.group(2)).forEach(resource -> rights.add(new AclBinding(resource, entry)));
    }
    return rights;
  }

  private static ResourcePattern resource(ResourceType type, String name) {
    return new ResourcePattern(type, name, PatternType.LITERAL);
  }

  /** The users, their rights and the records are put in while the broker is still open to all. */
  private LocalBroker startSecured() throws IOException {
    Path data = folder.resolve("broker");
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users", "User:ANONYMOUS;User:broker"));
    try (LocalBroker open = LocalBroker.start(data, settings)) {
      TestKafka kafka = new TestKafka(open.bootstrapServers());
      try (Admin admin = kafka.admin()) {
        var scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4096);
        for (String user : List.of("shop", "broker")) {
          TestKafka.await(
              admin
                  .alterUserScramCredentials(
                      List.of(new UserScramCredentialUpsertion(user, scram, PASSWORD)))
                  .all());
        }
        TestKafka.await(admin.createAcls(documentedRights()).all());
        TestKafka.await(
            admin
                .createTopics(
                    Stream.of("orders", "payments", "refunds")
                        .map(name -> new NewTopic(name, 1, (short) 1))
                        .toList())
                .all());
      }
      kafka.send("orders", 0, "{\"order_id\":1,\"amount\":5,\"order_time\":1772445600}");
      kafka.send("payments", 0, "{\"order_id\":1,\"amount\":5,\"pay_time\":1772445660}");
    }
    settings.putAll(
        Map.of(
            "listener.security.protocol.map",
            "CLIENT:SASL_SSL,CONTROLLER:PLAINTEXT",
            "sasl.enabled.mechanisms",
            "SCRAM-SHA-256",
            "sasl.mechanism.inter.broker.protocol",
            "SCRAM-SHA-256",
            "listener.name.client.scram-sha-256.sasl.jaas.config",
            LOGIN.replace("shop", "broker"),
            "ssl.keystore.location",
            certificate.store().toString(),
            "ssl.keystore.password",
            TestCertificate.PASSWORD,
            "ssl.truststore.location",
            certificate.store().toString(),
            "ssl.truststore.password",
            TestCertificate.PASSWORD));
    return LocalBroker.start(data, settings);
  }
}
