package io.paylake.analytics.catalog;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_NO_CONTENT;
import static java.net.HttpURLConnection.HTTP_OK;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.paylake.common.config.Config;
import io.paylake.warehouse.FollowedWarehouse;
import io.paylake.warehouse.TableName;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTCatalogProperties.SnapshotMode;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.GetNamespaceResponse;
import org.apache.iceberg.rest.responses.ListNamespacesResponse;
import org.apache.iceberg.rest.responses.ListTablesResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers the reads of Iceberg's REST protocol for the warehouse's own tables. It shows nothing
 * else of the catalog behind it, no credentials, and no properties but those that say how to read a
 * file.
 */
public final class ReadOnlyCatalog {
  /** Where the dashboard serves it. */
  public static final String PATH = "/iceberg";

  private static final Logger LOG = LoggerFactory.getLogger(ReadOnlyCatalog.class);
  private static final Pattern ROUTE =
      Pattern.compile(PATH + "/v1/namespaces/([^/]+)(/tables(?:/([^/]+))?)?");
  private static final List<String> SHOWN_PROPERTIES =
      List.of(TableProperties.DEFAULT_NAME_MAPPING, TableProperties.DEFAULT_FILE_FORMAT);
  private static final String LEVEL_SEPARATOR = "%1F";
  private static final ObjectMapper JSON = restMapper();

  private final FollowedWarehouse warehouse;
  private final Namespace own;

  /** An HTTP status, and its JSON. */
  public record Answer(int status, JsonNode body) {}

  public ReadOnlyCatalog(FollowedWarehouse warehouse, Config config) {
    this.warehouse = warehouse;
    this.own = Namespace.of(config.warehouse().namespace().split("\\.", -1));
  }

  private static ObjectMapper restMapper() {
    ObjectMapper mapper =
        new ObjectMapper()
            .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
            .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);
    RESTSerializers.registerAll(mapper);
    return mapper;
  }

  /**
   * Takes a request's path as it was sent.
   *
   * @param parent the namespace whose children are to be listed, or empty
   */
  public Answer answer(String method, String rawPath, String parent) {
    if (!method.equals("GET") && !method.equals("HEAD")) {
      return error(HTTP_BAD_METHOD, "UnsupportedOperationException", "This catalog is read-only.");
    }
    try {
      JsonNode body = JSON.valueToTree(respond(rawPath, parent));
      if (body.at("/metadata/properties") instanceof ObjectNode properties) {
        properties.retain(SHOWN_PROPERTIES);
      }
      return new Answer(method.equals("HEAD") ? HTTP_NO_CONTENT : HTTP_OK, body);
    } catch (NoSuchNamespaceException | NoSuchTableException e) {
      return error(
          HTTP_NOT_FOUND,
          e.getClass().getSimpleName(),
          "The warehouse has no such namespace or table.");
    } catch (RuntimeException e) {
      LOG.warn("The catalog could not be read.", e);
      return error(
          HTTP_INTERNAL_ERROR,
          "ServiceFailureException",
          "The warehouse could not be read. The dashboard's log has the details.");
    }
  }

  private RESTResponse respond(String path, String parent) {
    if (path.equals(PATH + "/v1/config")) {
      return config();
    }
    if (path.equals(PATH + "/v1/namespaces")) {
      return childrenOf(
          parent.isEmpty() ? Namespace.empty() : RESTUtil.namespaceFromQueryParam(parent));
    }
    Matcher route = ROUTE.matcher(path);
    if (!route.matches()) {
      throw new NoSuchNamespaceException("No route");
    }
    Namespace namespace = known(RESTUtil.decodeNamespace(route.group(1), LEVEL_SEPARATOR));
    if (route.group(2) == null) {
      return GetNamespaceResponse.builder().withNamespace(namespace).build();
    }
    Catalog catalog = warehouse.now().catalog();
    if (route.group(3) == null) {
      var tables = CatalogHandlers.listTables(catalog, namespace).identifiers();
      return ListTablesResponse.builder()
          .addAll(tables.stream().filter(this::isOwn).toList())
          .build();
    }
    var table = TableIdentifier.of(namespace, route.group(3));
    if (!isOwn(table)) {
      throw new NoSuchTableException("No table");
    }
    return CatalogHandlers.loadTable(catalog, table, SnapshotMode.ALL);
  }

  private static ConfigResponse config() {
    return ConfigResponse.builder()
        .withOverride("rest-metrics-reporting-enabled", "false")
        .withEndpoints(
            List.of(
                Endpoint.V1_LIST_NAMESPACES,
                Endpoint.V1_LOAD_NAMESPACE,
                Endpoint.V1_NAMESPACE_EXISTS,
                Endpoint.V1_LIST_TABLES,
                Endpoint.V1_LOAD_TABLE,
                Endpoint.V1_TABLE_EXISTS))
        .build();
  }

  private ListNamespacesResponse childrenOf(Namespace parent) {
    var children = ListNamespacesResponse.builder();
    if (!known(parent).equals(own)) {
      children.add(firstLevels(parent.length() + 1));
    }
    return children.build();
  }

  /** Returns a namespace if it is the warehouse's, or one above it. */
  private Namespace known(Namespace namespace) {
    if (namespace.length() > own.length() || !namespace.equals(firstLevels(namespace.length()))) {
      throw new NoSuchNamespaceException("No namespace");
    }
    return namespace;
  }

  private Namespace firstLevels(int count) {
    return Namespace.of(Arrays.copyOf(own.levels(), count));
  }

  private boolean isOwn(TableIdentifier table) {
    return table.namespace().equals(own)
        && Stream.of(TableName.values()).anyMatch(name -> name.label().equals(table.name()));
  }

  private static Answer error(int status, String type, String message) {
    var error =
        ErrorResponse.builder().responseCode(status).withType(type).withMessage(message).build();
    return new Answer(status, JSON.valueToTree(error));
  }
}
