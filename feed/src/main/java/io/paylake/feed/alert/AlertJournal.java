package io.paylake.feed.alert;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.paylake.common.Times;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What has been announced, as a JSON file beside the checkpoints. It cannot be in them, since a
 * crash would take back the knowledge of a message, but not the message. Each entry is a new file,
 * so a write that is cut short leaves the one before.
 */
final class AlertJournal {
  private static final Logger LOG = LoggerFactory.getLogger(AlertJournal.class);
  private static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private final Path folder;

  /**
   * The whole of the journal at one time.
   *
   * @param time the event time of the last announcement
   * @param unsent the messages that the webhook has yet to take, oldest first
   */
  record Entry(long time, List<Incident> open, List<Incident> unsent) {
    static final Entry EMPTY = new Entry(Times.NONE, List.of(), List.of());

    static Entry fromJson(byte[] json) throws IOException {
      return JSON.readValue(json, Entry.class);
    }

    byte[] toJson() throws IOException {
      return JSON.writeValueAsBytes(this);
    }

    Entry map(UnaryOperator<Incident> change) {
      return new Entry(
          time, open.stream().map(change).toList(), unsent.stream().map(change).toList());
    }
  }

  AlertJournal(Path folder) {
    this.folder = folder;
  }

  /** Returns the newest entry that is whole. Alerts are not worth failing the stream for. */
  Entry read() {
    try {
      for (Path file : newestFirst()) {
        try (var in = file.getFileSystem().open(file)) {
          Entry entry = Entry.fromJson(in.readAllBytes());
          if (entry != null && entry.open() != null && entry.unsent() != null) {
            return entry;
          }
        } catch (JsonProcessingException e) {
          LOG.warn("{} is damaged, so an alert may be sent again.", file);
        }
      }
    } catch (IOException e) {
      LOG.warn("{} cannot be read ({}), so an alert may be sent again.", folder, e.toString());
    }
    return Entry.EMPTY;
  }

  void write(Entry entry) throws IOException {
    FileSystem files = folder.getFileSystem();
    List<Path> earlier = newestFirst();
    long last =
        earlier.isEmpty() ? 0 : Long.parseLong(earlier.get(0).getName().replaceAll("\\D", ""));
    var file = new Path(folder, String.format(Locale.ROOT, "journal-%012d.json", last + 1));
    try (var out = files.create(file, FileSystem.WriteMode.NO_OVERWRITE)) {
      out.write(entry.toJson());
      out.sync();
    }
    for (Path outdated : earlier) {
      files.delete(outdated, false);
    }
  }

  private List<Path> newestFirst() throws IOException {
    FileSystem files = folder.getFileSystem();
    FileStatus[] entries = files.exists(folder) ? files.listStatus(folder) : null;
    return Stream.of(entries == null ? new FileStatus[0] : entries)
        .map(FileStatus::getPath)
        .filter(file -> file.getName().matches("journal-\\d{12}\\.json"))
        .sorted(Comparator.comparing(Path::getName).reversed())
        .toList();
  }
}
