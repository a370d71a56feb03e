package io.paylake.analytics.reporting;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The dashboard's server. It listens on loopback, and answers only GET. */
public final class Dashboard implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Dashboard.class);
  private static final int THREADS = 6;

  /** Another name means that some site has pointed its own at this machine. Tunnels move ports. */
  private static final Pattern OWN_HOST =
      Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");

  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
  private static final Map<String, String> ASSETS =
      Map.of(
          "/", "index.html",
          "/page.css", "page.css",
          "/page.js", "page.js",
          "/panels.js", "panels.js",
          "/charts.js", "charts.js",
          "/format.js", "format.js",
          "/uplot.css", UPLOT + "uPlot.min.css",
          "/uplot.js", UPLOT + "uPlot.iife.min.js");
  private static final Map<String, String> TYPES =
      Map.of("html", "text/html", "css", "text/css", "js", "text/javascript");

  private final HttpServer server;
  private final DashboardData data;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  private record Reply(int status, String type, String body) {
    static Reply refusal(int status, String reason) {
      return new Reply(status, "text/plain", reason);
    }
  }

  private Dashboard(HttpServer server, DashboardData data) {
    this.server = server;
    this.data = data;
  }

  /** Returns once the opening view is computed. Port 0 is any that is free. */
  public static Dashboard start(Config config, int port) {
    if (port < 0 || port > 65_535) {
      throw new ConfigException("--port is " + port + ", but must be from 0 to 65535.");
    }
    var data = new DashboardData(config);
    data.figures(DashboardData.DEFAULT_RANGE, "");
    data.users(DashboardData.DEFAULT_RANGE);
    try {
      var dashboard =
          new Dashboard(
              HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0),
              data);
      dashboard.server.setExecutor(dashboard.threads);
      dashboard.server.createContext("/", dashboard::handle);
      dashboard.server.start();
      return dashboard;
    } catch (IOException e) {
      throw new PaylakeException(
          "Port %s cannot be used (%s). Choose another with --port."
              .formatted(port, e.getMessage()),
          e);
    }
  }

  public URI address() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Reply reply = reply(exchange);
      var headers = exchange.getResponseHeaders();
      headers.set("Content-Type", reply.type() + "; charset=utf-8");
      headers.set(
          "Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'");
      headers.set("X-Content-Type-Options", "nosniff");
      headers.set("Cache-Control", "no-store");
      headers.set("Allow", "GET");
      byte[] body = reply.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(reply.status(), body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Reply reply(HttpExchange exchange) throws IOException {
    String host = exchange.getRequestHeaders().getFirst("Host");
    if (host == null || !OWN_HOST.matcher(host).matches()) {
      return Reply.refusal(HTTP_FORBIDDEN, "Open the dashboard as " + address());
    }
    if (!exchange.getRequestMethod().equals("GET")) {
      return Reply.refusal(HTTP_BAD_METHOD, "The dashboard is read-only.");
    }
    URI uri = exchange.getRequestURI();
    String range = parameter(uri, "range", DashboardData.DEFAULT_RANGE);
    try {
      return switch (uri.getPath()) {
        case "/figures.json" -> json(data.figures(range, parameter(uri, "by", "")));
        case "/users.json" -> json(data.users(range));
        default -> asset(uri.getPath());
      };
    } catch (ConfigException e) {
      return Reply.refusal(HTTP_BAD_REQUEST, String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      LOG.warn("The dashboard could not read the warehouse.", e);
      return Reply.refusal(
          HTTP_INTERNAL_ERROR,
          e instanceof PaylakeException
              ? String.valueOf(e.getMessage())
              : "The warehouse could not be read. The dashboard's log has the details.");
    }
  }

  private static Reply json(String body) {
    return new Reply(HTTP_OK, "application/json", body);
  }

  private static Reply asset(String path) throws IOException {
    String name = ASSETS.get(path);
    if (name == null) {
      return Reply.refusal(HTTP_NOT_FOUND, "There is no such page.");
    }
    String type = Objects.requireNonNull(TYPES.get(name.substring(name.lastIndexOf('.') + 1)));
    try (InputStream in = Objects.requireNonNull(Dashboard.class.getResourceAsStream(name), name)) {
      return new Reply(HTTP_OK, type, new String(in.readAllBytes(), UTF_8));
    }
  }

  private static String parameter(URI uri, String name, String absent) {
    return Pattern.compile("&")
        .splitAsStream(Objects.toString(uri.getRawQuery(), ""))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
        .findFirst()
        .orElse(absent);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
  }
}
