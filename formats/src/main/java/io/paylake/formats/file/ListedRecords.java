package io.paylake.formats.file;

import io.paylake.formats.file.Lines.Line;
import io.paylake.formats.message.RecordList;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Cuts documents such as {@code {"data": [...]}} into one message for each item, so that the list
 * may be of any length. The envelope's fields may follow the list, so a second reader of the file
 * goes one document ahead.
 */
final class ListedRecords implements JsonFile.Messages {
  private final JsonDocument items;
  private final JsonDocument ahead;
  private final String path;
  private @Nullable Line envelope;
  private boolean hasList;

  ListedRecords(JsonDocument items, JsonDocument ahead, String path) {
    this.items = items;
    this.ahead = ahead;
    this.path = path;
  }

  @Override
  public @Nullable Line next() throws IOException {
    while (true) {
      Line item = envelope == null ? null : items.nextItem();
      if (envelope != null && item != null) {
        boolean tooLarge = item.tooLarge() || envelope.tooLarge();
        return new Line(
            item.number(),
            tooLarge ? item.bytes() : RecordList.messageOf(path, item.bytes(), envelope.bytes()),
            tooLarge);
      }
      envelope = null;
      if (!ahead.startMessage() || !items.startMessage()) {
        return null;
      }
      hasList = false;
      Line withoutLists =
          ahead.copy(
              list -> {
                hasList |= list.get().equals(path);
                return true;
              });
      if (!hasList) {
        return items.copy(list -> false);
      }
      envelope = withoutLists;
      items.enterList(path);
    }
  }

  @Override
  public void close() throws IOException {
    try (ahead) {
      items.close();
    }
  }
}
