package io.paylake.it.recovery;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.paylake.cli.Cli;
import io.paylake.common.Eventually;
import io.paylake.it.Pipeline;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Only its owner controls an embedded Flink. */
@Tag("slow")
class OwnerOnlyTest {
  private static final Path OWN_FILES = Path.of("/proc/self/fd");

  @TempDir Path folder;
  private Pipeline pipeline;
  private Trade trade;

  @BeforeEach
  void sendAMorning() {
    // Flink then passes even a small job through its BLOB store, whose port is closed.
    pipeline =
        Pipeline.onFiles(folder).set("flink", "{parallelism.default: 2, blob.offload.minsize: 1}");
    trade = new Trade(pipeline).until("10:30");
  }

  @Test
  void aRequestNeedsTheSecretAndMustNotComeFromAnotherSite() throws Exception {
    try (var run = pipeline.start()) {
      trade.awaitRead();
      var flink = OwnFlink.of(folder);
      int port = flink.address().getPort();
      String cancel = "jobs/" + flink.jobId() + "/yarn-cancel";
      String own = "Host: localhost:" + port;
      String secret = "GET /" + flink.secret() + "/";

      assertThat(
              List.of(
                  answer(port, "GET /" + cancel, own),
                  answer(port, "GET /" + "0".repeat(32) + "/" + cancel, own),
                  answer(port, "POST /jobs", own, "Content-Type: multipart/form-data; boundary=x"),
                  answer(port, secret + cancel, "Host: shop.example:" + port),
                  answer(port, secret + cancel, own, "Origin: http://shop.example"),
                  answer(port, secret + cancel, own, "Origin: http://localhost:1"),
                  answer(port, secret + cancel, own, "Origin: null")))
          .containsOnly("HTTP/1.1 403 Forbidden");
      assertThat(answer(port, secret + "jobs", own, "Origin: http://localhost:" + port))
          .endsWith("200 OK");
      assertThat(flink.get("jobs").body()).contains("RUNNING");
      assertThat(Files.getPosixFilePermissions(OwnFlink.fileIn(folder)))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
    assertThat(OwnFlink.fileIn(folder)).doesNotExist();
  }

  @Test
  void theOwnerGetsTheWebUiAndFlameGraphsAndTheSecretShowsNowhere() throws Exception {
    var run =
        CompletableFuture.supplyAsync(
            () -> pipeline.set("checkpoints.interval", "400ms").run("run"));
    Eventually.await(() -> assertThat(OwnFlink.fileIn(folder)).exists());
    trade.awaitRead();
    var flink = OwnFlink.of(folder);
    String job = "jobs/" + flink.jobId();

    assertThat(
            Pattern.compile("(?:src|href)=\"([^\"]+)\"")
                .matcher(flink.get("").body())
                .results()
                .map(link -> link.group(1)))
        .anyMatch(link -> link.endsWith(".js"))
        .allSatisfy(link -> assertThat(flink.get(link).statusCode()).as(link).isEqualTo(200));
    String vertex = OwnFlink.firstIn(flink.get(job).body(), "\"vertices\":\\[\\{\"id\":\"(\\w+)\"");
    Eventually.await(
        () ->
            assertThat(flink.get(job + "/vertices/" + vertex + "/flamegraph?type=full").body())
                .contains("StreamTask"));
    assertThat(flink.get("jobmanager/config").body() + flink.get(job + "/config").body())
        .contains("paylake.rest.secret")
        .doesNotContain(flink.secret());
    assertThat(pipeline.run("status", "--format", "json").out())
        .contains("RUNNING")
        .doesNotContain(flink.secret());
    pipeline.ok("stop");

    assertThat(run.get().err())
        .contains("at the address in " + OwnFlink.fileIn(folder))
        .doesNotContain(flink.secret());
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.filter(Files::isRegularFile))
          .noneSatisfy(
              file ->
                  assertThat(file).content(StandardCharsets.ISO_8859_1).contains(flink.secret()));
    }
  }

  @Test
  void withoutTheSecretStatusStillAnswersAndStopSaysWhyItCannot() throws Exception {
    try (var run = pipeline.start()) {
      trade.awaitRead();
      // Rights would not keep a test that runs as root from reading it.
      Files.delete(OwnFlink.fileIn(folder));
      Files.createDirectory(OwnFlink.fileIn(folder));

      assertThat(pipeline.ok("status", "--format", "json").out()).contains("PRIVATE");
      var stop = pipeline.run("stop");
      assertThat(stop.status()).isOne();
      assertThat(stop.err()).contains("Only its owner can stop", "stream.url", "SIGTERM");
    }
  }

  @Test
  void theGuardedPortIsTheOnlyOneOfTheStreamAndOfTheBatchJob() throws Exception {
    assumeTrue(Files.isDirectory(OWN_FILES), "Only Linux lists a process's sockets this way.");
    Set<Integer> before = listeningPorts();
    try (var run = pipeline.start()) {
      trade.awaitRead();
      assertThat(listeningPorts())
          .filteredOn(port -> !before.contains(port))
          .containsExactly(OwnFlink.of(folder).address().getPort());
    }
    pipeline.send(order("late", at("09:10"))).ok("run", "--drain", "--no-reconcile");

    Path config = pipeline.configFile();
    var reconcile = CompletableFuture.runAsync(() -> Cli.ok("reconcile", "-c", config));
    Eventually.await(
        () -> {
          List<Integer> opened =
              listeningPorts().stream().filter(port -> !before.contains(port)).toList();
          assertThat(opened)
              .singleElement()
              .satisfies(
                  port -> assertThat(answer(port, "GET /jobs", "Host: localhost")).contains("403"));
        });
    reconcile.join();
  }

  /**
   * Sends a request as it is, since Java's client would not set these headers, and returns the
   * status line.
   */
  private static String answer(int port, String request, String... headers) {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(5_000);
      socket
          .getOutputStream()
          .write(
              (request + " HTTP/1.1\r\n" + String.join("\r\n", headers) + "\r\n\r\n")
                  .getBytes(UTF_8));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  /** Returns the TCP ports on which this process listens. */
  private static Set<Integer> listeningPorts() {
    try (Stream<Path> descriptors = Files.list(OWN_FILES)) {
      Set<String> own = descriptors.map(OwnerOnlyTest::targetOf).collect(Collectors.toSet());
      Set<Integer> ports = new HashSet<>();
      for (Path table : List.of(Path.of("/proc/self/net/tcp"), Path.of("/proc/self/net/tcp6"))) {
        for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
          String[] columns = line.strip().split("\\s+", -1);
          if (columns[3].equals("0A") && own.contains("socket:[" + columns[9] + "]")) {
            ports.add(Integer.parseInt(columns[1].replaceFirst(".*:", ""), 16));
          }
        }
      }
      return ports;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String targetOf(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }
}
