package io.paylake.formats.message;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.paylake.common.Outages;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.SchemaSource;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.BadRecord.Reason;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Asks a Confluent registry for schemas, as Confluent's own client does. Only the registry's word
 * that it has no such schema rejects a record. Any other failure is thrown, so that an outage or a
 * wrong address cannot turn good records into rejects.
 */
public final class SchemaRegistry {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final int SCHEMA_NOT_FOUND = 40403;
  private static final Set<Integer> REFERENCE_NOT_FOUND = Set.of(40401, 40402);
  private static final Set<Integer> WORTH_A_RETRY = Set.of(408, 429, 500, 502, 503, 504);
  private static final int MOST_TRIES = 6;
  private static final long FIRST_WAIT_MILLIS = 250;
  private static final long LONGEST_WAIT_MILLIS = 20_000;
  private static final int MOST_REFERENCES = 1_000;
  private static final Pattern CONTEXT = Pattern.compile("^:\\.[^:]*:");
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Redirects are not followed, so credentials go only to the address that was configured. */
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();

  private final SchemaSource.Registry config;

  /**
   * A schema as the registry has it.
   *
   * @param type AVRO, PROTOBUF or JSON
   * @param references the schemas that it refers to, by name, each after those that it needs
   */
  record Registered(String type, String text, Map<String, String> references) {}

  private record Answer(int status, JsonNode body) {
    int errorCode() {
      return status == 404 ? body.path("error_code").asInt() : 0;
    }
  }

  public SchemaRegistry(SchemaSource.Registry config) {
    this.config = config;
  }

  /** Throws unless the registry answers and accepts the credentials. */
  public void requireReachable() {
    int status = get("/subjects").status();
    if (status != 200) {
      throw refused(status);
    }
  }

  /** Returns the type of the schema that a framed message of a topic names. */
  public String typeOf(byte[] message, String topic) {
    try {
      return fetch(ConfluentFrame.pathOf(message), topic).type();
    } catch (BadRecord unknown) {
      throw new PaylakeException(topic + ": " + unknown.detail());
    }
  }

  /**
   * Fetches a schema. Ids are given out in each context apart, and the topic's subject lets the
   * registry find the right one. Some registries then look in that subject alone, so an id is also
   * asked for without it.
   */
  Registered fetch(String path, String topic) throws BadRecord {
    boolean bySubject = path.startsWith("ids/") && !topic.isEmpty();
    Answer answer =
        get("/schemas/" + path + (bySubject ? "?subject=" + encode(topic + "-value") : ""));
    if (bySubject && answer.status() == 404) {
      answer = get("/schemas/" + path);
    }
    if (answer.errorCode() == SCHEMA_NOT_FOUND) {
      throw unusable(path, "is not in the registry at " + config.url() + ".");
    }
    String text = schemaIn(answer);
    Map<String, String> references = new LinkedHashMap<>();
    addReferences(path, answer.body(), references, new HashSet<>());
    return new Registered(answer.body().path("schemaType").asText("AVRO"), text, references);
  }

  /**
   * A reference lies in its parent's context, and stays valid after its version has been
   * soft-deleted.
   */
  private void addReferences(
      String path, JsonNode parent, Map<String, String> texts, Set<String> asked) throws BadRecord {
    Matcher context = CONTEXT.matcher(parent.path("subject").asText());
    String prefix = context.find() ? context.group() : "";
    for (JsonNode reference : parent.path("references")) {
      String subject = reference.path("subject").asText();
      String version =
          "/subjects/%s/versions/%d"
              .formatted(
                  encode(CONTEXT.matcher(subject).find() ? subject : prefix + subject),
                  reference.path("version").asInt());
      if (asked.size() < MOST_REFERENCES && asked.add(version)) {
        Answer answer = get(version + "?deleted=true");
        if (REFERENCE_NOT_FOUND.contains(answer.errorCode())) {
          throw unusable(
              path, "refers to the subject " + subject + ", whose version is not in the registry.");
        }
        String text = schemaIn(answer);
        addReferences(path, answer.body(), texts, asked);
        texts.put(reference.path("name").asText(), text);
      }
    }
  }

  private String schemaIn(Answer answer) {
    if (answer.status() != 200 || !answer.body().path("schema").isTextual()) {
      throw refused(answer.status());
    }
    return answer.body().path("schema").textValue();
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }

  private Answer get(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(config.url() + path)).timeout(TIMEOUT);
    if (config.authorization() != null) {
      request.header("Authorization", config.authorization());
    }
    try {
      HttpResponse<byte[]> response =
          HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
      for (int tries = 1;
          tries < MOST_TRIES && WORTH_A_RETRY.contains(response.statusCode());
          tries++) {
        Thread.sleep(waitMillis(response, tries));
        response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
      }
      return new Answer(response.statusCode(), parse(response.body()));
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

  /** Readers that were refused together must not all come back together. */
  private static long waitMillis(HttpResponse<?> refusal, int tries) {
    long usual = FIRST_WAIT_MILLIS << (tries - 1);
    return refusal
        .headers()
        .firstValue("Retry-After")
        .filter(seconds -> seconds.matches("\\d{1,9}"))
        .map(seconds -> Math.min(LONGEST_WAIT_MILLIS, 1000 * Long.parseLong(seconds)))
        .orElseGet(() -> usual + ThreadLocalRandom.current().nextLong(usual));
  }

  private static JsonNode parse(byte[] body) {
    try {
      return JSON.readTree(body);
    } catch (IOException notJson) {
      return JSON.missingNode();
    }
  }

  private PaylakeException refused(int status) {
    return Outages.ofHttpStatus(
        "The schema registry at %s gave no schema, with HTTP status %d. Check its %s."
            .formatted(
                config.url(),
                status,
                status == 401 || status == 403 ? "credentials" : "address and health"),
        status);
  }

  static BadRecord unusable(String path, String problem) {
    return new BadRecord(
        Reason.UNKNOWN_SCHEMA,
        null,
        "Schema " + path.substring(path.indexOf('/') + 1) + " " + problem);
  }
}
