package io.paylake.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.paylake.cli.Cli;
import io.paylake.shop.TestKafka;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ExamplesTest {
  private static final String SCHEMA =
      """
      {"type":"record","name":"Event","fields":[{"name":"order_id","type":"string"},{"name":"amount","type":"double"},
        {"name":"%s","type":{"type":"long","logicalType":"timestamp-millis"}}]}""";

  @TempDir Path folder;

  private Example drain(String name, String... options) throws IOException {
    Example example = Example.copy(name, folder, Map.of());
    assertThat(Cli.ok("check", "-c", example.file()).err()).isEmpty();
    Cli.ok(
        Stream.concat(Stream.of("run", "--drain", "-c", example.file()), Stream.of(options))
            .toArray());
    return example;
  }

  @Test
  void everyExampleIsRunByATest() throws IOException {
    try (Stream<Path> examples = Files.list(Example.ALL)) {
      assertThat(examples.filter(Files::isDirectory).map(path -> path.getFileName().toString()))
          .containsExactlyInAnyOrder(
              "json-files", "csv-export", "debezium", "avro-registry", SecuredKafkaTest.EXAMPLE);
    }
  }

  @Test
  void jsonFiles() throws IOException {
    Example example = drain("json-files");
    assertThat(example.answer()).isEqualTo("A-1=19.90 A-2=45.00,4,0");

    Files.writeString(example.file(), "window: 5m\n" + Files.readString(example.file()));
    Cli.Result changed = Cli.run("check", "-c", example.file());
    assertThat(changed.status()).isEqualTo(2);
    assertThat(changed.err()).contains("window is 5m");
  }

  @Test
  void csvExport() throws IOException {
    assertThat(drain("csv-export").answer()).isEqualTo("00101=19.90 00102=1249.00,4,0");
  }

  @Test
  void debeziumsSnapshotWaitsForReconcileAndItsUpdatesAreNeitherLateNorCounted()
      throws IOException {
    Example example = drain("debezium", "--no-reconcile");
    assertThat(example.answer()).isEqualTo("2=50.00,2,0");
    assertThat(example.lines("SELECT origin FROM late_records"))
        .containsExactlyInAnyOrder("snapshot", "snapshot", "update");

    Cli.ok("reconcile", "-c", example.file());
    assertThat(example.answer()).isEqualTo("1=7.90 2=50.00,3,0");
    assertThat(
            example.lines(
                "SELECT amount = 50, epoch(order_time) = 1772445600 FROM orders WHERE order_id = '2'"))
        .containsExactly("true,true");
  }

  @Test
  void avroFromTopicsThatMatchAPatternOutlastsAnOutageOfTheRegistry() throws IOException {
    TestKafka kafka = TestKafka.shared();
    kafka.send(
        List.of(
            avro(kafka.createTopic("shop-orders-east", 1), 1, "e", 0),
            avro(kafka.createTopic("shop-orders-west", 1), 1, "w", 0),
            avro(kafka.createTopic("shop-payments-all", 1), 2, "w", 60_000)));
    AtomicInteger failures = new AtomicInteger();
    HttpServer registry = startRegistry(failures);
    try {
      String url = "http://127.0.0.1:" + registry.getAddress().getPort();
      Example example =
          Example.copy(
              "avro-registry",
              folder,
              Map.of("KAFKA_SERVERS", kafka.bootstrapServers(), "REGISTRY_URL", url));
      assertThat(Cli.ok("check", "-c", example.file()).out()).contains("2 usable");

      failures.set(1);
      Cli.ok("run", "--drain", "--no-reconcile", "-c", example.file());
      assertThat(failures).hasValue(0);
      assertThat(example.answer()).isEqualTo("w=7.90,2,0");
    } finally {
      registry.stop(0);
    }
  }

  private static HttpServer startRegistry(AtomicInteger failures) throws IOException {
    HttpServer registry =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    registry.createContext(
        "/schemas/ids/",
        exchange -> {
          String time =
              exchange.getRequestURI().getPath().endsWith("/1") ? "order_time" : "pay_time";
          byte[] body =
              new ObjectMapper()
                  .writeValueAsString(Map.of("schema", SCHEMA.formatted(time)))
                  .getBytes(UTF_8);
          boolean down = failures.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
          exchange.sendResponseHeaders(down ? 503 : 200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    registry.start();
    return registry;
  }

  private static ProducerRecord<byte[], byte[]> avro(
      String topic, int schemaId, String order, long delay) throws IOException {
    var bytes = new ByteArrayOutputStream();
    bytes.writeBytes(new byte[] {0, 0, 0, 0, (byte) schemaId});
    Encoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
    encoder.writeString(order);
    encoder.writeDouble(7.9);
    encoder.writeLong(1_772_445_600_000L + delay);
    return new ProducerRecord<>(topic, bytes.toByteArray());
  }
}
