package io.paylake.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.FileContent;
import io.paylake.common.FileState;
import io.paylake.common.config.Config;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.Tasks;

/**
 * Numbers the contents of input files in the order in which the stream or a load first reads them,
 * so that reading an old export again does not undo its correction. It keeps each file's last
 * content in a property of {@code corrections}, for the files whose contents are newest.
 */
public record KnownFiles(Config config) implements FileContent.Numbering {

  private static final String PREFIX = "paylake.file.";
  private static final int MOST_FILES = 5_000;
  private static final int ATTEMPTS = 10;

  @Override
  public List<FileState> statesOf(List<FileContent> contents) {
    try (Warehouse warehouse = Warehouse.open(config)) {
      List<FileState> states = new ArrayList<>();
      Tasks.foreach(warehouse.corrections())
          .retry(ATTEMPTS)
          .onlyRetryOn(ConcurrentModificationException.class)
          .run(table -> states.addAll(number(contents, table.refresh(), true)));
      return states;
    }
  }

  /** Returns the states that {@link #statesOf} would, and records nothing. */
  public static List<FileState> preview(List<FileContent> contents, Warehouse warehouse) {
    return number(contents, warehouse.corrections().refresh(), false);
  }

  /**
   * Returns the last state of each known file, and whether its content is among these, under
   * whatever path.
   */
  public static Map<FileState, Boolean> presence(List<FileContent> contents, Warehouse warehouse) {
    Set<String> marks = contents.stream().map(KnownFiles::markOf).collect(Collectors.toSet());
    return entriesIn(warehouse.corrections().refresh().iceberg().properties()).values().stream()
        .collect(
            Collectors.toMap(
                KnownFiles::stateIn, entry -> marks.contains(entry.substring(entry.indexOf(' ')))));
  }

  private static String keyOf(FileContent content) {
    return PREFIX + UUID.nameUUIDFromBytes(content.path().toString().getBytes(UTF_8));
  }

  private static String markOf(FileContent content) {
    return " " + content.size() + " " + content.checksum();
  }

  private static List<FileState> number(
      List<FileContent> contents, TypedTable<?> table, boolean record) {
    Map<String, String> before = entriesIn(table.iceberg().properties());
    Map<String, String> entries = new HashMap<>(before);
    int last = before.values().stream().mapToInt(entry -> stateIn(entry).number()).max().orElse(0);
    List<FileState> states = new ArrayList<>();
    for (FileContent content : contents) {
      String key = keyOf(content);
      String mark = markOf(content);
      String known = entries.get(key);
      if (known == null || !known.endsWith(mark)) {
        last++;
        known = new FileState(known == null ? last : stateIn(known).file(), last).packed() + mark;
        entries.put(key, known);
      }
      states.add(stateIn(known));
    }
    if (record && !entries.equals(before)) {
      store(before, entries, table.newCommit());
    }
    return states;
  }

  private static void store(
      Map<String, String> before, Map<String, String> entries, GuardedCommit commit) {
    List<Map.Entry<String, String>> newestFirst = new ArrayList<>(entries.entrySet());
    newestFirst.sort(Comparator.comparingInt(entry -> -stateIn(entry.getValue()).number()));
    newestFirst.stream()
        .limit(MOST_FILES)
        .forEach(entry -> commit.set(entry.getKey(), entry.getValue()));
    newestFirst.stream().skip(MOST_FILES).forEach(entry -> commit.remove(entry.getKey()));
    commit
        .require(
            properties -> {
              if (!entriesIn(properties).equals(before)) {
                throw new ConcurrentModificationException(
                    "Another process has numbered files meanwhile.");
              }
            })
        .commit();
  }

  private static Map<String, String> entriesIn(Map<String, String> properties) {
    return PropertyUtil.propertiesWithPrefix(properties, PREFIX).entrySet().stream()
        .collect(Collectors.toMap(entry -> PREFIX + entry.getKey(), Map.Entry::getValue));
  }

  private static FileState stateIn(String entry) {
    return FileState.unpack(Long.parseLong(entry.substring(0, entry.indexOf(' '))));
  }
}
