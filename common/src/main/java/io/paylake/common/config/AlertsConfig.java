package io.paylake.common.config;

import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where alerts go. Whoever knows the URL can post to it, so no message ever quotes it. */
public record AlertsConfig(URI webhook) implements Serializable {
  static final List<String> KEYS = List.of("webhook");

  private static final int HIGHEST_PORT = 65_535;

  static @Nullable AlertsConfig read(Section root) {
    if (!root.has("alerts")) {
      return null;
    }
    Section alerts = root.section("alerts");
    // In {webhook:https://...}, with no space, the URL is part of a key.
    if (alerts.keys().stream().anyMatch(key -> key.contains("/"))) {
      throw root.error("alerts", "must be written as in alerts: {webhook: \"URL\"}.");
    }
    URI url = parse(alerts.allowOnly(KEYS).text("webhook").strip());
    if (url == null) {
      throw alerts.error(
          "webhook",
          "must be a URL as in https://hooks.slack.com/services/..., with only letters, digits, dots and hyphens in its host.");
    }
    if (url.getRawUserInfo() != null) {
      throw alerts.error(
          "webhook", "cannot hold a user or a password. Put a token in its path or query.");
    }
    return new AlertsConfig(url);
  }

  private static @Nullable URI parse(String text) {
    try {
      var url = new URI(text);
      boolean http =
          "https".equalsIgnoreCase(url.getScheme()) || "http".equalsIgnoreCase(url.getScheme());
      return http && url.getHost() != null && url.getPort() <= HIGHEST_PORT ? url : null;
    } catch (URISyntaxException e) {
      return null;
    }
  }

  @Override
  public String toString() {
    return "[webhook]";
  }
}
