package io.paylake.warehouse.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchLock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.PropertyUtil;

/**
 * A log of the mappings under which each block was stored. The stream's entries are a property of
 * {@code seals}. Those of batch runs are one of {@code corrections}, so that an undo takes them
 * back.
 */
public final class MappingHistory {
  private static final String OF_STREAM = "paylake.stream.mappings";
  private static final String OF_RUNS = BatchLock.STATE + "mappings";

  private final List<Entry> ofStream;
  private final List<Entry> ofRuns;

  /**
   * Says that a block was stored under a mapping in some whole hours.
   *
   * @param turn its place among the entries of both logs
   * @param onlyFrom from here on no earlier entry holds any more
   */
  private record Entry(
      long turn, String block, StoredMapping mapping, long from, long until, long onlyFrom) {
    static Entry read(JsonNode json) {
      return new Entry(
          JsonUtil.getLong("turn", json),
          JsonUtil.getString("block", json),
          StoredMapping.fromJson(json.get("mapping")),
          JsonUtil.getLong("from", json),
          JsonUtil.getLong("until", json),
          JsonUtil.getLong("only-from", json));
    }

    Map<String, Object> toJson() {
      return Map.of(
          "turn",
          turn,
          "block",
          block,
          "mapping",
          mapping.settings(),
          "from",
          from,
          "until",
          until,
          "only-from",
          onlyFrom);
    }

    Stream<Entry> without(long start, long end) {
      return start >= end
          ? Stream.of(this)
          : Stream.of(between(from, Math.min(until, start)), between(Math.max(from, end), until))
              .filter(part -> part.from < part.until);
    }

    Entry between(long start, long end) {
      return new Entry(turn, block, mapping, start, end, end);
    }
  }

  /** Takes the two tables as they were loaded. */
  public MappingHistory(TypedTable<?> seals, TypedTable<?> corrections) {
    this.ofStream = read(seals, OF_STREAM, "paylake.stream.mapping.");
    this.ofRuns = read(corrections, OF_RUNS, BatchLock.STATE + "mapping.");
  }

  public static MappingHistory of(Warehouse warehouse) {
    return new MappingHistory(warehouse.seals().refresh(), warehouse.corrections().refresh());
  }

  /** Formats 1 and 2 kept only each block's last mapping, which is taken to hold for all time. */
  private static List<Entry> read(TypedTable<?> table, String property, String formerPrefix) {
    List<Entry> entries = new ArrayList<>();
    String log = table.property(property);
    if (log != null) {
      JsonUtil.parse(log, json -> json).forEach(entry -> entries.add(Entry.read(entry)));
    } else {
      PropertyUtil.propertiesWithPrefix(table.iceberg().properties(), formerPrefix)
          .forEach(
              (block, json) ->
                  entries.add(
                      new Entry(
                          0,
                          block,
                          JsonUtil.parse(json, StoredMapping::fromJson),
                          Long.MIN_VALUE,
                          Long.MAX_VALUE,
                          Long.MAX_VALUE)));
    }
    return entries;
  }

  /**
   * Returns the time that was stored under other mappings than a configuration's, whether or not it
   * holds any record.
   */
  public List<OtherMapping> othersThan(Config config) {
    return config.blocks().stream()
        .flatMap(
            block ->
                standing(block).stream()
                    .map(
                        entry ->
                            new OtherMapping(
                                block,
                                entry.from,
                                entry.until,
                                entry.mapping.changesIn(block, config),
                                entry.mapping.movesTimesIn(block),
                                entry.mapping.changesIdsIn(block))))
        .filter(other -> !other.changes().isEmpty())
        .toList();
  }

  /**
   * Returns an input's dimensions that are, or ever were, mapped to the field of the orders' user.
   */
  public Set<String> userDimensions(Config config, Input input) {
    Set<String> userFields =
        everMapped(config, Input.ORDERS).map(StoredMapping::userField).collect(Collectors.toSet());
    return everMapped(config, input)
        .flatMap(mapping -> mapping.dimensionsOf(userFields))
        .collect(Collectors.toSet());
  }

  private Stream<StoredMapping> everMapped(Config config, Input input) {
    return Stream.concat(
        config.blocks(input).stream().map(StoredMapping::of),
        inTurn().filter(entry -> entry.block.startsWith(input.label())).map(Entry::mapping));
  }

  /** Returns what later entries have left of a block's. */
  private List<Entry> standing(BlockConfig block) {
    List<Entry> standing = new ArrayList<>();
    for (Entry entry : inTurn().filter(each -> each.block.equals(block.id())).toList()) {
      standing =
          standing.stream()
              .flatMap(earlier -> earlier.without(entry.onlyFrom, entry.until))
              .collect(Collectors.toCollection(ArrayList::new));
      if (entry.from < entry.until) {
        standing.add(entry);
      }
    }
    return standing;
  }

  private Stream<Entry> inTurn() {
    return Stream.concat(ofStream.stream(), ofRuns.stream())
        .sorted(Comparator.comparingLong(Entry::turn));
  }

  /**
   * Notes that the stream starts with a configuration's mappings, and returns whether that is news.
   *
   * @param newestTime the greatest event time that the stream has read, or {@link Times#NONE}
   */
  public boolean streamStarts(
      Config config, long frontier, long newestTime, GuardedCommit toSeals) {
    int known = ofStream.size();
    for (BlockConfig block : config.blocks()) {
      var mapping = StoredMapping.of(block);
      Optional<Entry> open =
          standing(block).stream()
              .filter(entry -> entry.until == Long.MAX_VALUE)
              .reduce((earlier, later) -> later);
      if (open.filter(entry -> entry.mapping.equals(mapping)).isEmpty()) {
        // A block that is read for the first time may bring records of any time.
        long from = open.isEmpty() ? Long.MIN_VALUE : frontier;
        long onlyFrom =
            newestTime == Times.NONE
                ? frontier
                : Math.max(frontier, Times.hourOf(newestTime) + Times.HOUR);
        ofStream.add(new Entry(nextTurn(), block.id(), mapping, from, Long.MAX_VALUE, onlyFrom));
      }
    }
    write(ofStream, OF_STREAM, toSeals);
    return ofStream.size() > known;
  }

  /** Notes that a load has added a block's rows to some hours. */
  public void loaded(BlockConfig block, long from, long until, GuardedCommit toCorrections) {
    var entry = new Entry(nextTurn(), block.id(), StoredMapping.of(block), from, until, until);
    // Daily loads under one mapping share an entry.
    Entry last =
        inTurn()
            .filter(each -> each.block.equals(block.id()))
            .reduce((earlier, later) -> later)
            .orElse(null);
    if (last != null
        && last.mapping.equals(entry.mapping)
        && last.onlyFrom == last.until
        && ofRuns.remove(last)) {
      entry = entry.between(Math.min(from, last.from), Math.max(until, last.until));
    }
    ofRuns.add(entry);
    write(ofRuns, OF_RUNS, toCorrections);
  }

  /** Notes that some hours hold these blocks under the configured mapping alone. */
  public void replaced(
      List<BlockConfig> blocks, long from, long until, GuardedCommit toCorrections) {
    blocks.forEach(
        block ->
            ofRuns.add(
                new Entry(nextTurn(), block.id(), StoredMapping.of(block), from, until, from)));
    write(ofRuns, OF_RUNS, toCorrections);
  }

  /**
   * Notes that no stored row has other dimensions than the configured ones any more, so that one
   * which comes back is read again.
   */
  public void keptDimensionsOf(Config config, GuardedCommit toCorrections) {
    for (BlockConfig block : config.blocks()) {
      List<Entry> before = standing(block);
      List<String> kept = config.dimensionColumns(block.input());
      if (before.stream().anyMatch(entry -> !entry.mapping.keeping(kept).equals(entry.mapping))) {
        // The first entry covers no time, and ends all earlier ones.
        ofRuns.add(
            new Entry(
                nextTurn(),
                block.id(),
                StoredMapping.of(block),
                Long.MAX_VALUE,
                Long.MAX_VALUE,
                Long.MIN_VALUE));
        before.forEach(
            entry ->
                ofRuns.add(
                    new Entry(
                        nextTurn(),
                        block.id(),
                        entry.mapping.keeping(kept),
                        entry.from,
                        entry.until,
                        entry.until)));
      }
    }
    write(ofRuns, OF_RUNS, toCorrections);
  }

  private long nextTurn() {
    return 1 + inTurn().mapToLong(Entry::turn).max().orElse(0);
  }

  private static void write(List<Entry> entries, String property, GuardedCommit commit) {
    commit.set(
        property,
        JsonUtil.mapper().valueToTree(entries.stream().map(Entry::toJson).toList()).toString());
  }
}
