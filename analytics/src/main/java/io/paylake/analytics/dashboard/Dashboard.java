package io.paylake.analytics.dashboard;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_GONE;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.paylake.analytics.catalog.ReadOnlyCatalog;
import io.paylake.analytics.query.OrderHistory;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.warehouse.FollowedWarehouse;
import io.paylake.warehouse.Warehouse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The dashboard's server. It listens on loopback, and changes nothing. */
public final class Dashboard implements AutoCloseable {
  public static final int USUAL_PORT = 8610;
  public static final URI USUAL_ADDRESS = addressOf(USUAL_PORT);

  private static final Logger LOG = LoggerFactory.getLogger(Dashboard.class);

  /** Another name means that some site has pointed its own at this machine. Tunnels move ports. */
  private static final Pattern OWN_HOST =
      Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");

  /** Without it, Excel takes a CSV file for one in the system's code page. */
  private static final char BYTE_ORDER_MARK = '\uFEFF';

  private static final List<String> OPENING_CARDS =
      List.of(
          "hours",
          "pay-rate",
          "success-rate",
          "pay-rate-drivers",
          "success-rate-drivers",
          "failures",
          "paying-users");

  // Amounts are strings, since JavaScript would round them as numbers.
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .withConfigOverride(
              BigDecimal.class,
              type -> type.setFormat(JsonFormat.Value.forShape(JsonFormat.Shape.STRING)))
          .addModule(
              new SimpleModule().addSerializer(OffsetDateTime.class, ToStringSerializer.instance))
          .build();

  private final HttpServer server;
  private final DashboardData data;
  private final ReadOnlyCatalog catalog;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private record Reply(int status, String type, long length, InputStream body) {
    Reply(int status, String type, byte[] body) {
      this(status, type, body.length, new ByteArrayInputStream(body));
    }

    static Reply refusal(int status, Object reason) {
      return new Reply(status, "text/plain", reason.toString().getBytes(UTF_8));
    }
  }

  private Dashboard(HttpServer server, DashboardData data, ReadOnlyCatalog catalog) {
    this.catalog = catalog;
    this.server = server;
    this.data = data;
  }

  /**
   * Returns once the opening view is computed. Port 0 is any that is free.
   *
   * @param diagnose gives the verdict of {@code status} on a fixed state of the warehouse
   */
  public static Dashboard start(
      Config config, int port, Function<Warehouse, PipelineHealth> diagnose) {
    if (port < 0 || port > 65_535) {
      throw new ConfigException("--port is " + port + ", but must be from 0 to 65535.");
    }
    var warehouse = new FollowedWarehouse(config);
    var data = new DashboardData(warehouse, diagnose);
    try {
      data.view(new Request(Map.of()));
      // The JDK's server otherwise holds each body back until its header is acknowledged.
      System.setProperty("sun.net.httpserver.nodelay", "true");
      var loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
      var dashboard =
          new Dashboard(
              HttpServer.create(loopback, 0), data, new ReadOnlyCatalog(warehouse, config));
      dashboard.warmUp();
      dashboard.server.setExecutor(dashboard.threads);
      dashboard.server.createContext("/", dashboard::handle);
      dashboard.server.start();
      return dashboard;
    } catch (IOException e) {
      data.close();
      throw new PaylakeException(
          "Port %s cannot be used (%s). Choose another with --port."
              .formatted(port, e.getMessage()),
          e);
    }
  }

  /** A failure here comes again when the page asks, and the page then shows it. */
  private void warmUp() {
    threads.execute(() -> answer("/status.json", new Request(Map.of())));
    answer("/view.json", new Request(Map.of()));
    OPENING_CARDS.forEach(name -> answer("/card.json", new Request(Map.of("card", name))));
  }

  public URI address() {
    return addressOf(server.getAddress().getPort());
  }

  private static URI addressOf(int port) {
    return URI.create("http://127.0.0.1:" + port + "/");
  }

  private void handle(HttpExchange exchange) throws IOException {
    Reply reply = reply(exchange);
    try (exchange;
        InputStream body = reply.body()) {
      var headers = exchange.getResponseHeaders();
      headers.set("Content-Type", reply.type() + "; charset=utf-8");
      headers.set(
          "Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'");
      headers.set("X-Content-Type-Options", "nosniff");
      headers.set("Cache-Control", "no-store");
      headers.set("Allow", "GET");
      boolean hasBody = !exchange.getRequestMethod().equals("HEAD");
      exchange.sendResponseHeaders(reply.status(), hasBody ? reply.length() : -1);
      if (hasBody) {
        body.transferTo(exchange.getResponseBody());
      }
    }
  }

  private Reply reply(HttpExchange exchange) {
    String host = exchange.getRequestHeaders().getFirst("Host");
    String path = exchange.getRequestURI().getPath();
    // Another site may link to the page, but may not set the server to work.
    boolean foreign = "cross-site".equals(exchange.getRequestHeaders().getFirst("Sec-Fetch-Site"));
    boolean isCatalog = path.startsWith(ReadOnlyCatalog.PATH + "/");
    if (host == null
        || !OWN_HOST.matcher(host).matches()
        || (foreign && (isCatalog || path.matches(".*\\.(json|csv)")))) {
      return Reply.refusal(HTTP_FORBIDDEN, "Open the dashboard as " + address());
    }
    Request request = Request.of(exchange.getRequestURI());
    if (isCatalog) {
      String rawPath = exchange.getRequestURI().getRawPath();
      var answer = catalog.answer(exchange.getRequestMethod(), rawPath, request.get("parent", ""));
      return new Reply(
          answer.status(), "application/json", answer.body().toString().getBytes(UTF_8));
    }
    if (!exchange.getRequestMethod().equals("GET")) {
      return Reply.refusal(HTTP_BAD_METHOD, "The dashboard is read-only.");
    }
    return answer(path, request);
  }

  private Reply answer(String path, Request request) {
    try {
      return switch (path) {
        case "/view.json" -> json(data.view(request));
        case "/status.json" -> json(data.health());
        case "/card.json" -> json(data.card(request));
        case "/order.json" -> json(data.order(request));
        case "/card.csv" -> csv(request);
        default -> file(path.equals("/") ? "/index.html" : path);
      };
    } catch (DashboardData.Outdated e) {
      return Reply.refusal(HTTP_GONE, String.valueOf(e.getMessage()));
    } catch (OrderHistory.NotFound e) {
      return Reply.refusal(HTTP_NOT_FOUND, String.valueOf(e.getMessage()));
    } catch (ConfigException e) {
      return Reply.refusal(HTTP_BAD_REQUEST, String.valueOf(e.getMessage()));
    } catch (IOException | RuntimeException e) {
      LOG.warn("The dashboard could not read the warehouse.", e);
      return Reply.refusal(
          HTTP_INTERNAL_ERROR,
          e instanceof PaylakeException
              ? String.valueOf(e.getMessage())
              : "The warehouse could not be read. The dashboard's log has the details.");
    }
  }

  private static Reply json(Object value) throws IOException {
    return new Reply(HTTP_OK, "application/json", JSON.writeValueAsBytes(value));
  }

  /**
   * It goes through a file, so that a slow download holds up no card, and a failure cuts none
   * short.
   */
  private Reply csv(Request request) throws IOException {
    Path file = Files.createTempFile("paylake-card", ".csv");
    try (var out = new PrintWriter(Files.newBufferedWriter(file))) {
      out.print(BYTE_ORDER_MARK);
      data.csv(request, out);
      if (out.checkError()) {
        throw new PaylakeException(
            "The CSV file could not be written to " + file.getParent() + ".");
      }
      return new Reply(
          HTTP_OK, "text/csv", Files.size(file), Files.newInputStream(file, DELETE_ON_CLOSE));
    } catch (RuntimeException e) {
      Files.deleteIfExists(file);
      throw e;
    }
  }

  private static Reply file(String path) throws IOException {
    Optional<byte[]> content = PageFiles.read(path);
    return content.isPresent()
        ? new Reply(HTTP_OK, PageFiles.typeOf(path), content.get())
        : new Reply(HTTP_NOT_FOUND, "text/html", PageFiles.read("/missing.html").orElseThrow());
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
    data.close();
  }
}
