package io.paylake.formats.file;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.paylake.formats.file.Lines.Line;
import io.paylake.formats.message.JsonReader;
import io.paylake.formats.row.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts indented JSON, or one long list, into messages. With no line ends to go by, there is no
 * carrying on after bad syntax, which is therefore a fault of the file.
 */
final class JsonDocument implements JsonFile.Messages {
  private final JsonParser parser;

  JsonDocument(InputStream utf8) throws IOException {
    parser = JsonReader.JSON.createParser(BOMInputStream.builder().setInputStream(utf8).get());
  }

  @Override
  public @Nullable Line next() throws IOException {
    return startMessage() ? copy(list -> false) : null;
  }

  /** Moves to the start of the next message, and returns false if there is none. */
  boolean startMessage() throws IOException {
    JsonToken token = nextToken();
    while (token == JsonToken.END_ARRAY
        || (token == JsonToken.START_ARRAY && parser.getParsingContext().getParent().inRoot())) {
      token = nextToken();
    }
    return token != null;
  }

  /** Moves into the list at a path, which the message has. */
  void enterList(String path) throws IOException {
    for (JsonToken token = nextToken(); token != null; token = nextToken()) {
      if (token == JsonToken.START_ARRAY) {
        if (JsonLists.pathOf(parser).equals(path)) {
          return;
        }
        parser.skipChildren();
      }
    }
  }

  /**
   * Returns the next item of the list that was entered, or null, having moved to the end of the
   * message.
   */
  @Nullable Line nextItem() throws IOException {
    if (nextToken() != JsonToken.END_ARRAY) {
      return copy(list -> false);
    }
    int open = 0;
    for (var context = parser.getParsingContext();
        context.inObject();
        context = context.getParent()) {
      open++;
    }
    while (open > 0) {
      JsonToken token = requireNonNull(nextToken());
      open += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
    }
    return null;
  }

  /**
   * Copies the value that starts here. It leaves out each field that is a list whose path passes
   * the test.
   */
  Line copy(Predicate<Supplier<String>> leftOut) throws IOException {
    long line = parser.currentTokenLocation().getLineNr();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = JsonReader.JSON.createGenerator(bytes)) {
      int depth = 0;
      do {
        JsonToken token = parser.currentToken();
        String name = token == JsonToken.FIELD_NAME ? parser.currentName() : null;
        token = name == null ? token : requireNonNull(parser.nextToken());
        if (name != null
            && token == JsonToken.START_ARRAY
            && leftOut.test(() -> JsonLists.pathOf(parser))) {
          parser.skipChildren();
          continue;
        }
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (bytes.size() <= Limits.RECORD_BYTES) {
          write(name, out);
        }
      } while (depth > 0 && parser.nextToken() != null);
    } catch (JsonProcessingException e) {
      throw invalid(e);
    }
    boolean tooLarge = bytes.size() > Limits.RECORD_BYTES;
    byte[] message = bytes.toByteArray();
    return new Line(line, tooLarge ? Arrays.copyOf(message, Limits.KEPT_BYTES) : message, tooLarge);
  }

  /** A number keeps its own spelling, which may be an id. */
  private void write(@Nullable String name, JsonGenerator out) throws IOException {
    if (name != null) {
      out.writeFieldName(name);
    }
    if (parser.currentToken().isNumeric()) {
      out.writeNumber(parser.getText());
    } else {
      out.copyCurrentEvent(parser);
    }
  }

  private @Nullable JsonToken nextToken() throws IOException {
    try {
      return parser.nextToken();
    } catch (JsonProcessingException e) {
      throw invalid(e);
    }
  }

  private IOException invalid(JsonProcessingException e) {
    return new IOException(
        "line "
            + parser.currentLocation().getLineNr()
            + " is not valid JSON: "
            + JsonReader.describe(e),
        e);
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }
}
