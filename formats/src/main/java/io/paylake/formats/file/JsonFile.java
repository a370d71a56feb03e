package io.paylake.formats.file;

import io.paylake.common.config.Format;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.file.Lines.Line;
import io.paylake.formats.message.MessageFormat;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.Slots;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file of JSON messages: one on each line, or spread over lines, or in one list. */
final class JsonFile implements FileRows {

  /** Cuts a file into messages. */
  interface Messages extends Closeable {
    @Nullable Line next() throws IOException;
  }

  private final Messages messages;
  private final MessageFormat format;
  private final RawLayout layout;
  private long position;

  private JsonFile(Messages messages, MessageFormat format, RawLayout layout) {
    this.messages = messages;
    this.format = format;
    this.layout = layout;
  }

  static JsonFile open(Path file, Format format, MappingConfig mapping, Slots slots)
      throws IOException {
    Charset charset = mapping.text().charset();
    List<Line> head = TextHead.read(file, charset);
    boolean document = isDocument(head);
    String records = format == Format.JSON ? mapping.records() : null;
    MessageFormat reader = MessageFormat.of(format, mapping, slots);
    InputStream text = FileKinds.openText(file, charset);
    Messages messages =
        records != null && (document || (!head.isEmpty() && head.get(0).tooLarge()))
            ? new ListedRecords(
                new JsonDocument(text),
                new JsonDocument(FileKinds.openText(file, charset)),
                records)
            : document ? new JsonDocument(text) : new Lines(text);
    return new JsonFile(
        messages, reader, RawLayout.of(format, !charset.equals(StandardCharsets.UTF_8)));
  }

  /** A list, or an object whose opening brace stands alone, cannot be read line by line. */
  private static boolean isDocument(List<Line> head) {
    return (!head.isEmpty() && head.get(0).first() == '[')
        || (head.size() > 1
            && new String(head.get(0).bytes(), StandardCharsets.UTF_8).strip().equals("{")
            && head.get(1).first() == '"');
  }

  @Override
  public boolean advance(RowSink sink) throws IOException {
    Line message = messages.next();
    if (message == null || message.first() < 0) {
      return message != null;
    }
    position = message.number();
    try {
      if (message.tooLarge()) {
        throw new BadRecord(
            BadRecord.Reason.TOO_LARGE,
            null,
            BadRecord.tooLarge().detail()
                + JsonLists.firstIn(message.bytes())
                    .map(
                        list ->
                            " If its list \"%s\" holds the records, set records: %1$s."
                                .formatted(list))
                    .orElse(""));
      }
      format.read(message.bytes(), sink);
    } catch (BadRecord fault) {
      sink.reject(fault, message.bytes());
    }
    return true;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public RawLayout layout() {
    return layout;
  }

  @Override
  public void close() throws IOException {
    messages.close();
  }
}
