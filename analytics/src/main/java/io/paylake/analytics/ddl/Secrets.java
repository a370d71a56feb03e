package io.paylake.analytics.ddl;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Keeps secrets out of a script. A property is one unless its key is known to be harmless. */
final class Secrets {
  static final String PLACEHOLDER = "<fill in>";

  private static final Set<String> HARMLESS =
      Set.of(
          """
          type catalog-impl io-impl name uri warehouse prefix scope ref oauth2-server-uri
          client.region s3.endpoint s3.path-style-access jdbc.schema-version jdbc.busy_timeout
          security.protocol sasl.mechanism isolation.level ssl.truststore.location
          ssl.truststore.type ssl.keystore.location ssl.keystore.type"""
              .split("\\s+"));

  /** An address can carry a password before its host, or among its parameters. */
  private static final Pattern MAY_HOLD_CREDENTIALS = Pattern.compile("[@?;=]");

  private Secrets() {}

  /** Returns the properties with a placeholder for each secret, and warns of those. */
  static Map<String, String> withhold(Map<String, String> properties, String key, Script script) {
    Map<String, String> shown = new TreeMap<>(properties);
    shown.replaceAll(
        (name, value) ->
            HARMLESS.contains(name) && !MAY_HOLD_CREDENTIALS.matcher(value).find()
                ? value
                : PLACEHOLDER);
    var withheld = shown.keySet().stream().filter(name -> PLACEHOLDER.equals(shown.get(name)));
    String names = String.join(", ", withheld.toList());
    if (!names.isEmpty()) {
      script.warn(
          "Replace %s with the values of %s, which may be secret: %s."
              .formatted(PLACEHOLDER, key, names));
    }
    return shown;
  }
}
