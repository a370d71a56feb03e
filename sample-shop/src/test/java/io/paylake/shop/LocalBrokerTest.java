package io.paylake.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Eventually;
import io.paylake.common.PaylakeException;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalBrokerTest {
  @Test
  void comesBackOnTheSamePortWithItsData(@TempDir Path folder) throws Exception {
    TestKafka kafka;
    String topic;
    try (LocalBroker broker = LocalBroker.start(folder)) {
      kafka = new TestKafka(broker.bootstrapServers());
      topic = kafka.createTopic("kept", 1);
      kafka.send(topic, 0, "first", "second");
    }
    try (LocalBroker broker = LocalBroker.start(folder);
        var producer = kafka.producer(Map.of())) {
      assertThat(broker.bootstrapServers()).isEqualTo(kafka.bootstrapServers());
      assertThat(producer.send(new ProducerRecord<>(topic, new byte[1])).get().offset())
          .isEqualTo(2);
    }
  }

  @Test
  void itsPortIsNeverFreeWhileItFirstStartsAndIsKeptThroughARefusedRestart(@TempDir Path folder)
      throws Exception {
    var starting = CompletableFuture.supplyAsync(() -> LocalBroker.start(folder));
    Path announced = folder.resolve("port");
    Eventually.await(() -> assertThat(announced).isNotEmptyFile());
    int port = Integer.parseInt(Files.readString(announced));

    assertThatThrownBy(() -> listenOn(port).close()).isInstanceOf(BindException.class);

    try (LocalBroker broker = starting.get()) {
      broker.stop();
      try (var other = listenOn(port)) {
        assertThatThrownBy(broker::restart)
            .isInstanceOf(PaylakeException.class)
            .hasMessageContaining("127.0.0.1:" + port);
      }
      broker.restart();

      assertThat(broker.bootstrapServers()).isEqualTo("127.0.0.1:" + port);
      assertThat(new TestKafka(broker.bootstrapServers()).createTopic("served", 1))
          .startsWith("served");
    }
  }

  private static ServerSocket listenOn(int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
  }
}
