package io.paylake.formats.message;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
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

  /** How many times over JSON may have been put into a string. */
  private static final int MOST_ESCAPINGS = 5;

  private final Feed feed = new Feed();
  private final OutputStream discard = OutputStream.nullOutputStream();
  private final Map<Value, JsonSpan> spans;
  private final int depth;
  private final Map<FieldTree, JsonField> roots = new HashMap<>();
  private @Nullable JsonParser current;
  private @Nullable JsonReader inner;
  private @Nullable JsonField lastRoot;
  private int fieldsAtTop;

  public JsonReader() {
    this(new HashMap<>(), 0);
  }

  private JsonReader(Map<Value, JsonSpan> spans, int depth) {
    this.spans = spans;
    this.depth = depth;
  }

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
    readObject(JsonSpan.of(message), tree);
  }

  void readObject(JsonSpan span, FieldTree tree) throws BadRecord {
    if (read(span, tree) != null) {
      throw BadRecord.malformed("The record is a JSON list, where an object belongs.");
    }
  }

  /** Returns how many fields the object had that was read last. */
  int fieldsAtTop() {
    return fieldsAtTop;
  }

  /**
   * Reads an object and returns null, or returns where the items of a list stand. Either may be in
   * a string.
   */
  @Nullable JsonSpan read(JsonSpan span, FieldTree tree) throws BadRecord {
    feed.start(span.source(), span.start(), span.end());
    try {
      JsonParser parser = current == null ? newParser() : current;
      current = null;
      JsonToken first = parser.nextToken();
      JsonSpan list = null;
      if (first == JsonToken.START_OBJECT) {
        fieldsAtTop = readFields(parser, rootOf(tree));
      } else if (first == JsonToken.START_ARRAY) {
        list = skipNoting(parser, first);
      } else if (first == JsonToken.VALUE_STRING && depth < MOST_ESCAPINGS) {
        list = inner().read(JsonSpan.of(parser.getText()), tree);
        fieldsAtTop = inner().fieldsAtTop;
      } else {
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

  private JsonField rootOf(FieldTree tree) {
    if (lastRoot == null || !lastRoot.node().equals(tree)) {
      lastRoot = roots.computeIfAbsent(tree, root -> new JsonField("", root));
    }
    return lastRoot;
  }

  private JsonReader inner() {
    inner = inner == null ? new JsonReader(spans, depth + 1) : inner;
    return inner;
  }

  /** Returns how many fields the object has. */
  private int readFields(JsonParser parser, JsonField object) throws IOException, BadRecord {
    int count = 0;
    for (JsonField field = null; (field = object.nextChild(parser, field)) != null; count++) {
      FieldTree node = field.node();
      JsonToken token = parser.nextToken();
      Value value = node.value();
      if (value != null) {
        store(parser, token, value);
      }
      if (token == JsonToken.START_OBJECT || token == JsonToken.START_ARRAY) {
        readNested(parser, token, field);
      } else if (token == JsonToken.VALUE_STRING
          && node.wantsChildren()
          && !spans.containsKey(value)) {
        readEscaped(parser, field);
      }
    }
    return count;
  }

  private void readNested(JsonParser parser, JsonToken opening, JsonField field)
      throws IOException, BadRecord {
    FieldTree node = field.node();
    if (node.value() != null && spans.containsKey(node.value())) {
      spans.put(node.value(), skipNoting(parser, opening));
    } else if (opening == JsonToken.START_OBJECT && node.isWanted()) {
      node.enterObject();
      node.leaveObject(readFields(parser, field));
    } else {
      parser.skipChildren();
    }
  }

  /** Enters a string that holds an object, as if the object stood in its place. */
  private void readEscaped(JsonParser parser, JsonField field) throws IOException, BadRecord {
    String text = parser.getText();
    if (depth < MOST_ESCAPINGS && text.stripLeading().startsWith("{")) {
      try {
        field.node().enterObject();
        inner().readObject(JsonSpan.of(text), field.node());
      } catch (BadRecord fault) {
        if (!field.node().isSurvey()) {
          throw new BadRecord(
              fault.reason(),
              fault.field(),
              "In the text of " + parser.currentName() + ": " + fault.detail());
        }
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
      return new JsonSpan(feed.bytes, start, position(parser), List.of());
    }
    List<JsonSpan> elements = new ArrayList<>();
    for (JsonToken item = parser.nextToken();
        item != JsonToken.END_ARRAY;
        item = parser.nextToken()) {
      elements.add(
          item.isStructStart()
              ? skipNoting(parser, item)
              : JsonSpan.of(
                  item == JsonToken.VALUE_STRING ? quoted(parser.getText()) : parser.getText()));
    }
    return new JsonSpan(feed.bytes, start, position(parser), elements);
  }

  static String quoted(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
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
