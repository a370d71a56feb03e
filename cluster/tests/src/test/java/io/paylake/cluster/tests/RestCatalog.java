package io.paylake.cluster.tests;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;

/** Iceberg's own server of the REST protocol on loopback, with its tables in an object store. */
final class RestCatalog implements AutoCloseable {
  private final JdbcCatalog backend = new JdbcCatalog();
  private final Server server = new Server(new InetSocketAddress("127.0.0.1", 0));

  RestCatalog(Path folder, ObjectStore store) throws Exception {
    Map<String, String> properties = new HashMap<>(store.properties());
    properties.put("uri", "jdbc:sqlite:" + folder.resolve("rest.db"));
    properties.put("jdbc.busy_timeout", "60000");
    properties.put("jdbc.schema-version", "V1");
    properties.put("warehouse", ObjectStore.LOCATION);
    properties.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
    backend.initialize("backend", properties);

    var context = new ServletContextHandler();
    context.addServlet(
        new ServletHolder(new RESTCatalogServlet(new RESTCatalogAdapter(backend))), "/*");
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
