package io.paylake.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.paylake.cli.Cli;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OtherFlinkTest {
  /** What a cluster answers at /config. */
  private static final String CONFIG =
      """
      {"refresh-interval":3000,"timezone-name":"UTC","timezone-offset":0,"flink-version":"%s","flink-revision":"abc",
       "features":{"web-submit":true}}""";

  @ParameterizedTest
  @ValueSource(strings = {"1.19.3", "2.0.1", "2.10.0"})
  void isRefusedBeforeAnythingIsWritten(String version, @TempDir Path folder) throws IOException {
    HttpServer cluster =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    cluster.createContext(
        "/v1/config",
        exchange -> {
          byte[] body = CONFIG.formatted(version).getBytes(UTF_8);
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    cluster.start();
    try {
      Cli.Result result =
          Pipeline.onFiles(folder)
              .set("warehouse.catalog", "{type: rest, uri: 'http://127.0.0.1:1'}")
              .run("run", "--cluster", "127.0.0.1:" + cluster.getAddress().getPort());

      assertThat(result.err()).contains("Flink " + version, "1.20, 2.1 and 2.2");
      assertThat(result.status()).isEqualTo(2);
    } finally {
      cluster.stop(0);
    }
  }
}
