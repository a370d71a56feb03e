package io.paylake.bench.query;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.paylake.common.PaylakeException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;

/**
 * The seconds that a fresh dashboard takes to give a browser its bytes, one request after another.
 *
 * @param start from launching the process until it prints its address
 * @param firstLoad the page, its assets and all its data, which the server computed as it started
 * @param coldFigures the figures of all time, which nothing has asked for before
 * @param coldUsers likewise the figures about users, which the page fills in afterwards
 * @param orders the orders of all time, as the dashboard counts them
 */
record Visit(double start, double firstLoad, double coldFigures, double coldUsers, long orders) {
  private static final List<String> PAGE =
      List.of(
          "/ uplot.css page.css uplot.js page.js format.js panels.js charts.js figures.json users.json"
              .split(" "));

  static Visit of(List<String> command, Path log) throws IOException, InterruptedException {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    long launched = System.nanoTime();
    Process server = new ProcessBuilder(command).redirectError(log.toFile()).start();
    try {
      String line = server.inputReader(UTF_8).readLine();
      if (line == null) {
        throw new PaylakeException("The dashboard did not start. Its output is in " + log);
      }
      URI address = URI.create(line);
      long ready = System.nanoTime();
      for (String path : PAGE) {
        get(client, address.resolve(path));
      }
      long loaded = System.nanoTime();
      String figures = get(client, address.resolve("figures.json?range=all"));
      long figured = System.nanoTime();
      get(client, address.resolve("users.json?range=all"));
      long counted = System.nanoTime();
      return new Visit(
          (ready - launched) / 1e9,
          (loaded - ready) / 1e9,
          (figured - loaded) / 1e9,
          (counted - figured) / 1e9,
          new ObjectMapper().readTree(figures).at("/sales/totals/orders").asLong());
    } finally {
      server.destroy();
      server.waitFor();
    }
  }

  private static String get(HttpClient client, URI uri) throws IOException, InterruptedException {
    var response =
        client.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != HTTP_OK) {
      throw new PaylakeException(uri + " failed: " + response.body());
    }
    return response.body();
  }
}
