package io.paylake.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.config.ConfigException;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;

/** Connects to a JDBC catalog. */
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

  static Catalog open(String name, Map<String, String> properties) {
    var catalog = new JdbcCatalog(null, Pool::new, true);
    catalog.setConf(new Configuration());
    catalog.initialize(name, properties);
    return catalog;
  }

  /**
   * Iceberg repeats a statement whose answer was lost. A commit that was in fact made then updates
   * no row, and passes for a conflict, after which Iceberg may delete its manifests. This pool
   * throws the first failure instead, which leaves the outcome unknown and the files in place.
   */
  private static final class Pool extends JdbcClientPool {
    Pool(Map<String, String> properties) {
      super(properties.get(CatalogProperties.URI), properties);
    }

    @Override
    public <R> R run(Action<R, Connection, SQLException> action, boolean retry)
        throws SQLException, InterruptedException {
      List<SQLException> failures = new ArrayList<>();
      R result =
          super.run(
              connection -> {
                try {
                  return action.run(connection);
                } catch (SQLException e) {
                  failures.add(e);
                  throw e;
                }
              },
              retry);
      if (!failures.isEmpty() && result instanceof Integer updatedRows && updatedRows == 0) {
        throw failures.get(0);
      }
      return result;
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
