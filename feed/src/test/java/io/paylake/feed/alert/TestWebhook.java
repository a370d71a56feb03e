package io.paylake.feed.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A webhook on loopback. */
public final class TestWebhook implements AutoCloseable {
  public static final String TOKEN = "T0SECRET0TOKEN";

  /** In the place of a status: the request is left unanswered. */
  public static final int HANG = 0;

  public final List<String> taken = new CopyOnWriteArrayList<>();
  public final AtomicInteger requests = new AtomicInteger();
  public volatile int status = 200;
  private final HttpServer server;

  public TestWebhook() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.createContext("/hooks/" + TOKEN, this::answer);
    server.start();
  }

  private void answer(HttpExchange exchange) throws IOException {
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    int answer = status;
    if (answer == 200) {
      taken.add(body);
    }
    requests.incrementAndGet();
    if (answer != HANG) {
      exchange.sendResponseHeaders(answer, -1);
      exchange.close();
    }
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/hooks/" + TOKEN);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
