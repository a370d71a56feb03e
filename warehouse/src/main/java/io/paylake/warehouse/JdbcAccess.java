package io.paylake.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.config.ConfigException;
import java.net.URLDecoder;
import java.sql.Driver;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.CatalogProperties;

/** What a JDBC catalog needs before it connects. */
final class JdbcAccess {
  private static final Pattern PASSWORD = Pattern.compile("(?<=[?&])password=([^&]*)&?");

  private JdbcAccess() {}

  static void prepare(Map<String, String> properties) {
    // DriverManager looks for drivers once, which on a cluster was before this job's jars came.
    ServiceLoader.load(Driver.class, JdbcAccess.class.getClassLoader()).forEach(driver -> {});

    // Iceberg repeats the address whenever a connection fails, and that is logged.
    String address = properties.getOrDefault(CatalogProperties.URI, "");
    Matcher password = PASSWORD.matcher(address);
    if (address.startsWith("jdbc:postgresql:") && password.find()) {
      properties.put("jdbc.password", decode(password.group(1)));
      properties.put(CatalogProperties.URI, password.replaceAll("").replaceFirst("[?&]$", ""));
    }
  }

  private static String decode(String password) {
    try {
      return URLDecoder.decode(password, UTF_8);
    } catch (IllegalArgumentException e) {
      throw new ConfigException(
          "The password in warehouse.catalog.uri is not URL-encoded. Give it as jdbc.password.");
    }
  }
}
