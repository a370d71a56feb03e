package io.paylake.formats.message;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.AvroConfig;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.BadRecord.Reason;
import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.Value;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;

/**
 * Fetches writers' schemas from a Confluent registry, each once. Only the registry's own word that
 * it has no such schema rejects a record. Any other failure is thrown, so that an outage or a wrong
 * address cannot turn good records into rejects.
 */
public final class SchemaRegistry {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final String SCHEMA_NOT_FOUND = "40403";

  /** Redirects are not followed, so credentials go only to the address that was configured. */
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();

  private final AvroConfig.Registry config;
  private final Map<Integer, Schema> schemas = new HashMap<>();
  private final JsonReader json = new JsonReader();
  private final Row answer = new Row();
  private final Value text = answer.want("schema");
  private final Value type = answer.want("schemaType");
  private final Value errorCode = answer.want("error_code");
  private final Value references = json.locate(answer.want("references"));
  private final Value subject = answer.want("subject");
  private final Value version = answer.want("version");
  private final FieldTree tree = FieldTree.of(answer);

  public SchemaRegistry(AvroConfig.Registry config) {
    this.config = config;
  }

  /** Throws unless the registry answers and accepts the credentials. */
  public void requireReachable() {
    int status = send("/subjects").statusCode();
    if (status != 200) {
      throw refused(status);
    }
  }

  Schema schema(int id) throws BadRecord {
    Schema schema = schemas.get(id);
    if (schema == null) {
      schema = fetch("/schemas/ids/" + id, id, new Schema.Parser(), new HashSet<>());
      schemas.put(id, schema);
    }
    return schema;
  }

  /** The parser learns the types of the schemas that this one refers to, and then this one. */
  private Schema fetch(String path, int id, Schema.Parser parser, Set<String> fetched)
      throws BadRecord {
    HttpResponse<byte[]> response = send(path);
    boolean isJson = readAnswer(response.body(), JsonSpan.of(response.body()));
    if (response.statusCode() == 404 && errorCode.is(SCHEMA_NOT_FOUND)) {
      throw unusable(id, "is not in the registry at " + config.url() + ".");
    }
    if (response.statusCode() != 200 || !isJson || text.isMissing()) {
      throw refused(response.statusCode());
    }
    if (!type.isMissing() && !type.is("AVRO")) {
      throw unusable(id, "is " + type + ", and not Avro.");
    }
    String schema = text.toString();
    for (String reference : referencePaths(response.body())) {
      if (fetched.add(reference)) {
        fetch(reference, id, parser, fetched);
      }
    }
    try {
      return parser.setValidateDefaults(false).parse(schema);
    } catch (RuntimeException e) {
      throw unusable(id, "is not a valid Avro schema: " + e.getMessage());
    }
  }

  private List<String> referencePaths(byte[] body) {
    List<String> paths = new ArrayList<>();
    for (JsonSpan reference : json.span(references).elements()) {
      readAnswer(body, reference);
      paths.add("/subjects/" + segment(subject) + "/versions/" + segment(version));
    }
    return paths;
  }

  private static String segment(Value value) {
    return URLEncoder.encode(value.toString(), StandardCharsets.UTF_8).replace("+", "%20");
  }

  private boolean readAnswer(byte[] body, JsonSpan span) {
    answer.clear();
    try {
      json.readObject(body, span, tree);
      return true;
    } catch (BadRecord notJson) {
      return false;
    }
  }

  private HttpResponse<byte[]> send(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(config.url() + path)).timeout(TIMEOUT);
    if (config.authorization() != null) {
      request.header("Authorization", config.authorization());
    }
    try {
      return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    } catch (IOException e) {
      throw new PaylakeException(
          "The schema registry at %s cannot be reached (%s). Check that it is running."
              .formatted(config.url(), e),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new PaylakeException("Interrupted while asking the schema registry.", e);
    }
  }

  private PaylakeException refused(int status) {
    return new PaylakeException(
        "The schema registry at %s gave no schema, with HTTP status %d. Check its %s."
            .formatted(
                config.url(),
                status,
                status == 401 || status == 403 ? "credentials" : "address and health"));
  }

  private static BadRecord unusable(int id, String problem) {
    return new BadRecord(Reason.UNKNOWN_SCHEMA, null, "Schema " + id + " " + problem);
  }
}
