package io.paylake.cluster.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;

/** Requests that fail as assertions do, so that a test can wait for them to pass. */
final class Http {
  private Http() {}

  static String get(String url) {
    try {
      URLConnection connection = URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
      connection.setReadTimeout(60_000);
      try (InputStream in = connection.getInputStream()) {
        return new String(in.readAllBytes(), UTF_8);
      }
    } catch (IOException e) {
      throw new AssertionError(url, e);
    }
  }

  static JsonNode json(String url) {
    try {
      return new ObjectMapper().readTree(get(url));
    } catch (JsonProcessingException e) {
      throw new AssertionError(url, e);
    }
  }
}
