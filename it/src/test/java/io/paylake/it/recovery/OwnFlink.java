package io.paylake.it.recovery;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The embedded Flink of a pipeline's stream, as its owner reaches it. */
record OwnFlink(URI address) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static Path fileIn(Path folder) {
    return folder.resolve("warehouse/stream.url");
  }

  static OwnFlink of(Path folder) throws IOException {
    return new OwnFlink(URI.create(Files.readString(fileIn(folder)).strip()));
  }

  String secret() {
    return address.getPath().replace("/", "");
  }

  HttpResponse<String> get(String path) {
    return HTTP.sendAsync(
            HttpRequest.newBuilder(address.resolve(path)).build(),
            HttpResponse.BodyHandlers.ofString())
        .join();
  }

  String jobId() {
    return firstIn(get("jobs").body(), "\"id\":\"(\\w+)\"");
  }

  static String firstIn(String text, String pattern) {
    return Pattern.compile(pattern).matcher(text).results().findFirst().orElseThrow().group(1);
  }
}
