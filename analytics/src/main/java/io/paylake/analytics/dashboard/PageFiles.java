package io.paylake.analytics.dashboard;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** The page's own files, and those of its two libraries. */
final class PageFiles {
  private static final String JARS = "/META-INF/resources/webjars/";
  private static final Map<String, String> FOLDERS =
      Map.of(
          "/",
          "",
          "/uplot/",
          JARS + "uplot/1.6.30/dist/",
          "/lit/",
          JARS + "lit-html/3.3.2/",
          "/lit/directives/",
          JARS + "lit-html/3.3.2/directives/");
  private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*\\.(html|css|js)");
  private static final Map<String, String> TYPES =
      Map.of("html", "text/html", "css", "text/css", "js", "text/javascript");

  private PageFiles() {}

  static Optional<byte[]> read(String path) throws IOException {
    int split = path.lastIndexOf('/') + 1;
    String folder = FOLDERS.get(path.substring(0, split));
    if (folder == null || !NAME.matcher(path.substring(split)).matches()) {
      return Optional.empty();
    }
    try (InputStream in = PageFiles.class.getResourceAsStream(folder + path.substring(split))) {
      return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
    }
  }

  static String typeOf(String path) {
    return Objects.requireNonNull(TYPES.get(path.substring(path.lastIndexOf('.') + 1)));
  }
}
