package io.paylake.formats.file;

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
    try {
      JsonToken token = parser.nextToken();
      while (token == JsonToken.END_ARRAY
          || (token == JsonToken.START_ARRAY && parser.getParsingContext().getParent().inRoot())) {
        token = parser.nextToken();
      }
      return token == null ? null : copy();
    } catch (JsonProcessingException e) {
      int line = parser.currentLocation().getLineNr();
      throw new IOException("line " + line + " is not valid JSON: " + JsonReader.describe(e), e);
    }
  }

  private Line copy() throws IOException {
    long line = parser.currentTokenLocation().getLineNr();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = JsonReader.JSON.createGenerator(bytes)) {
      int depth = 0;
      do {
        JsonToken token = parser.currentToken();
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (bytes.size() > Limits.RECORD_BYTES) {
          continue;
        }
        // A number keeps its own spelling, which may be an id.
        if (token.isNumeric()) {
          out.writeNumber(parser.getText());
        } else {
          out.copyCurrentEvent(parser);
        }
      } while (depth > 0 && parser.nextToken() != null);
    }
    boolean tooLarge = bytes.size() > Limits.RECORD_BYTES;
    byte[] message = bytes.toByteArray();
    return new Line(line, tooLarge ? Arrays.copyOf(message, Limits.KEPT_BYTES) : message, tooLarge);
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }
}
