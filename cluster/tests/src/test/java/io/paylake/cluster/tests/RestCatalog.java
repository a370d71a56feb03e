package io.paylake.cluster.tests;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;

/** Iceberg's own server of the REST protocol on loopback, with its tables in an object store. */
final class RestCatalog implements AutoCloseable {
  private final JdbcCatalog backend = new JdbcCatalog();
  private final Server server = new Server(new InetSocketAddress("127.0.0.1", 0));

  RestCatalog(Path folder, ObjectStore store) throws Exception {
    this(folder, store, Map::of);
  }

  /** Takes what it is to add to the settings of each table that it gives out. */
  RestCatalog(Path folder, ObjectStore store, Supplier<Map<String, String>> vended)
      throws Exception {
    Map<String, String> properties = new HashMap<>(store.properties());
    properties.put("uri", "jdbc:sqlite:" + folder.resolve("rest.db"));
    properties.put("jdbc.busy_timeout", "60000");
    properties.put("jdbc.schema-version", "V1");
    properties.put("warehouse", ObjectStore.LOCATION);
    properties.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
    backend.initialize("backend", properties);

    var adapter =
        new RESTCatalogAdapter(backend) {
          @Override
          protected <T extends RESTResponse> T execute(
              HTTPRequest request,
              Class<T> type,
              Consumer<ErrorResponse> errors,
              Consumer<Map<String, String>> headers) {
            T response = super.execute(request, type, errors, headers);
            return response instanceof LoadTableResponse table
                ? type.cast(
                    LoadTableResponse.builder()
                        .withTableMetadata(table.tableMetadata())
                        .addAllConfig(vended.get())
                        .build())
                : response;
          }
        };
    var context = new ServletContextHandler();
    context.addServlet(new ServletHolder(new RESTCatalogServlet(adapter)), "/*");
    server.setHandler(context);
    server.start();
  }

  String uri() {
    return server.getURI().toString();
  }

  @Override
  public void close() throws Exception {
    server.stop();
    backend.close();
  }
}
