package io.paylake.common.config;

import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the schema of Avro or Protobuf messages comes from. */
public sealed interface SchemaSource extends Serializable {

  /**
   * One schema for all messages. Its content is kept, since a cluster's machines lack the file.
   *
   * @param messageType for Protobuf, the message that a record is, if the user named it
   */
  @SuppressWarnings("ArrayRecordComponent")
  record SchemaFile(String path, byte[] content, @Nullable String messageType)
      implements SchemaSource {
    static SchemaFile read(Section input) {
      String path = input.resolve(input.text("schema-file"));
      try {
        return new SchemaFile(
            path, Files.readAllBytes(Path.of(path)), input.optionalText("message-type"));
      } catch (IOException | InvalidPathException e) {
        throw input.mustBe("schema-file", "a schema that can be read, which " + path + " is not");
      }
    }
  }

  /**
   * A Confluent schema registry.
   *
   * @param authorization the value of the HTTP header, which is a secret
   */
  record Registry(String url, @Nullable String authorization) implements SchemaSource {

    static final List<String> KEYS = List.of("url", "username", "password", "token");

    static Registry read(Section input) {
      if (!input.isSection("schema-registry")) {
        return new Registry(readUrl(input, "schema-registry"), null);
      }
      Section section = input.section("schema-registry").allowOnly(KEYS);
      return new Registry(readUrl(section, "url"), readAuthorization(section));
    }

    /** The value is left out of the error, since a mistaken URL may hold a password. */
    private static String readUrl(Section section, String key) {
      String url = section.text(key);
      ConfigException wrong =
          section.error(
              key,
              "must be a URL such as http://localhost:8081, with no credentials in it."
                  + " Give those as schema-registry: {url: ..., username: ..., password: ...}.");
      try {
        if (!url.matches("https?://[^@?#]+") || new URI(url).getHost() == null) {
          throw wrong;
        }
      } catch (URISyntaxException e) {
        throw wrong;
      }
      return url.replaceFirst("/+$", "");
    }

    private static @Nullable String readAuthorization(Section section) {
      boolean basic = section.has("username") || section.has("password");
      if (section.has("token")) {
        if (basic || !section.text("token").matches("\\p{Graph}+")) {
          throw section.error("token", "must be one word, and excludes username and password.");
        }
        return "Bearer " + section.text("token");
      }
      if (!basic) {
        return null;
      }
      String pair = section.text("username") + ":" + section.text("password");
      return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public String toString() {
      return url;
    }
  }
}
