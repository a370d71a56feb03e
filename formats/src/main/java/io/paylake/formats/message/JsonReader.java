package io.paylake.formats.message;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.BadRecord.Reason;
import io.paylake.formats.row.FieldTree;
import io.paylake.formats.row.Limits;
import io.paylake.formats.row.Value;
import io.paylake.formats.row.Value.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON objects into slots. Setting a parser up costs about as much as a small message does,
 * so one parser takes all messages as one stream, and is replaced only after a bad one.
 */
public final class JsonReader {
  public static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(Limits.NESTING).build())
          .build();

  private final Feed feed = new Feed();
  private final OutputStream discard = OutputStream.nullOutputStream();
  private final Map<Value, JsonSpan> spans = new HashMap<>();
  private final Map<FieldTree, JsonField> roots = new HashMap<>();
  private @Nullable JsonParser current;

  /** Has the reader note where this field's object or list stands, and not read into it. */
  Value locate(Value field) {
    spans.put(field, JsonSpan.EMPTY);
    return field;
  }

  JsonSpan span(Value located) {
    return located.kind() == Kind.NESTED
        ? spans.getOrDefault(located, JsonSpan.EMPTY)
        : JsonSpan.EMPTY;
  }

  /** Reads a message that is one object into slots, which the caller has cleared. */
  public void readObject(byte[] message, FieldTree tree) throws BadRecord {
    readObject(message, JsonSpan.of(message), tree);
  }

  void readObject(byte[] message, JsonSpan span, FieldTree tree) throws BadRecord {
    if (read(message, span, tree) != null) {
      throw BadRecord.malformed("The record is a JSON list, where an object belongs.");
    }
  }

  /** Reads an object and returns null, or returns where the items of a list stand. */
  @Nullable JsonSpan read(byte[] message, JsonSpan span, FieldTree tree) throws BadRecord {
    feed.start(message, span.start(), span.end());
    try {
      JsonParser parser = current == null ? newParser() : current;
      current = null;
      JsonToken first = parser.nextToken();
      JsonSpan list = first == JsonToken.START_ARRAY ? skipNoting(parser, first) : null;
      if (first == JsonToken.START_OBJECT) {
        readFields(parser, roots.computeIfAbsent(tree, root -> new JsonField("", root)));
      } else if (list == null) {
        throw BadRecord.malformed("The record is not a JSON object. Is the format right?");
      }
      if (!feed.isBlankFrom(parser.releaseBuffered(discard))) {
        throw BadRecord.malformed("The record goes on after the end of its JSON object.");
      }
      current = parser;
      return list;
    } catch (StreamConstraintsException e) {
      throw new BadRecord(Reason.TOO_LARGE, null, describe(e));
    } catch (IOException e) {
      throw BadRecord.malformed("The record is not valid JSON: " + describe(e));
    }
  }

  /** Returns the parser's own words, without its advice to programmers. */
  public static String describe(IOException e) {
    String message =
        e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
    String problem =
        String.valueOf(message)
            .replaceFirst("(?s)(, from `|\\s*\\([^(]*\\[Source|: enable `).*", "");
    return problem
        + (problem.contains("UTF-8")
            ? ". If it is in another encoding, set the input's encoding."
            : ".");
  }

  private JsonParser newParser() throws IOException {
    feed.given = 0;
    return JSON.createParser(feed);
  }

  private void readFields(JsonParser parser, JsonField object) throws IOException, BadRecord {
    JsonField field = null;
    while ((field = object.nextChild(parser, field)) != null) {
      FieldTree node = field.node();
      JsonToken token = parser.nextToken();
      Value value = node.value();
      if (value != null) {
        store(parser, token, value);
      }
      if (token != JsonToken.START_OBJECT && token != JsonToken.START_ARRAY) {
        continue;
      }
      if (value != null && spans.containsKey(value)) {
        spans.put(value, skipNoting(parser, token));
      } else if (token == JsonToken.START_OBJECT && node.wantsChildren()) {
        readFields(parser, field);
      } else {
        parser.skipChildren();
      }
    }
  }

  private static void store(JsonParser parser, JsonToken token, Value value)
      throws IOException, BadRecord {
    if (value.kind() != Kind.ABSENT) {
      throw new BadRecord(
          Reason.MALFORMED, value.path(), value.path() + " is in the record twice.");
    }
    if (token == JsonToken.VALUE_NULL) {
      value.set(Kind.NULL);
    } else if (token == JsonToken.START_OBJECT || token == JsonToken.START_ARRAY) {
      value.set(Kind.NESTED);
    } else if (token == JsonToken.VALUE_NUMBER_FLOAT && parser.isNaN()) {
      value.setDouble(parser.getDoubleValue());
    } else {
      char[] chars = parser.getTextCharacters();
      Kind kind = token.isNumeric() ? Kind.NUMBER : Kind.TEXT;
      value.set(kind, chars, parser.getTextOffset(), parser.getTextLength());
    }
  }

  private JsonSpan skipNoting(JsonParser parser, JsonToken opening) throws IOException {
    int start = position(parser) - 1;
    if (opening == JsonToken.START_OBJECT) {
      parser.skipChildren();
      return new JsonSpan(start, position(parser), List.of());
    }
    List<JsonSpan> elements = new ArrayList<>();
    for (JsonToken item = parser.nextToken();
        item != JsonToken.END_ARRAY;
        item = parser.nextToken()) {
      elements.add(item == JsonToken.START_OBJECT ? skipNoting(parser, item) : JsonSpan.EMPTY);
      parser.skipChildren();
    }
    return new JsonSpan(start, position(parser), elements);
  }

  private int position(JsonParser parser) {
    return (int) (feed.position - (feed.given - parser.currentLocation().getByteOffset()));
  }

  /** Ends where the message does. A parser that reads that far has met a fault. */
  private static final class Feed extends InputStream {
    private byte[] bytes = new byte[0];
    private int position;
    private int end;
    private long given;

    void start(byte[] message, int from, int to) {
      bytes = message;
      position = from;
      end = to;
    }

    boolean isBlankFrom(int unread) {
      for (int i = position - unread; i < end; i++) {
        if (bytes[i] != ' ' && bytes[i] != '\n' && bytes[i] != '\r' && bytes[i] != '\t') {
          return false;
        }
      }
      return true;
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
      int count = Math.min(length, end - position);
      System.arraycopy(bytes, position, target, offset, count);
      position += count;
      given += count;
      return count == 0 ? -1 : count;
    }
  }
}
