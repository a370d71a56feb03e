package io.paylake.analytics.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.config.ConfigException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The parameters of an address. */
record Request(Map<String, String> parameters) {

  static Request of(URI address) {
    Map<String, String> parameters = new LinkedHashMap<>();
    for (String pair : Objects.toString(address.getRawQuery(), "").split("&", -1)) {
      String[] parts = pair.split("=", 2);
      parameters.put(
          URLDecoder.decode(parts[0], UTF_8),
          parts.length == 1 ? "" : URLDecoder.decode(parts[1], UTF_8));
    }
    return new Request(parameters);
  }

  @Nullable String get(String name) {
    return parameters.get(name);
  }

  String get(String name, String absent) {
    return parameters.getOrDefault(name, absent);
  }

  String require(String name) {
    String value = get(name);
    if (value == null) {
      throw new ConfigException("The address lacks \"" + name + "\".");
    }
    return value;
  }
}
