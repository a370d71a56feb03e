package io.paylake.warehouse;

import static java.util.Objects.requireNonNull;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.warehouse.erasure.ErasureKey;
import io.paylake.warehouse.stream.CommitMark;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.stream.StreamWriter;
import io.paylake.warehouse.table.Layout;
import io.paylake.warehouse.upkeep.Purge;
import io.paylake.warehouse.views.WarehouseSnapshot;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.Tasks;

/**
 * Copies a warehouse, as it is at one commit of the stream, to that of another configuration. The
 * caller holds the source's batch lock, so no file leaves it meanwhile.
 *
 * <p>Files are copied first, unseen, so an earlier copy stays usable until the commits. Those are
 * marked, and nothing opens a target that has the mark. Every step can be repeated.
 */
public final class WarehouseCopy implements AutoCloseable {
  private static final int FILES_AT_ONCE = 8;
  private static final int ATTEMPTS_TO_PIN = 20;

  private final Warehouse source;
  private final Config target;
  private final Catalog catalog;
  private final WarehouseSnapshot pinned;
  private final Map<TableName, TableCopy> tables = new EnumMap<>(TableName.class);

  /** Connects to the target, and fixes what is to be copied. */
  public WarehouseCopy(Warehouse source, Config target) {
    this.source = source;
    this.target = target;
    this.pinned = pin(source);
    this.catalog = Catalogs.connect(target.warehouse());
  }

  /**
   * Prefers a moment between two commits of the stream. Any other is what a crash would leave, and
   * as good to start from.
   */
  private static WarehouseSnapshot pin(Warehouse source) {
    for (int attempt = 1; ; attempt++) {
      WarehouseSnapshot pinned = WarehouseSnapshot.of(source, EnumSet.allOf(TableName.class));
      if (attempt == ATTEMPTS_TO_PIN
          || newestCommit(pinned)
              .filter(mark -> mark.sequence() > pinned.streamSequence())
              .isEmpty()) {
        return pinned;
      }
    }
  }

  private static Optional<CommitMark> newestCommit(WarehouseSnapshot pinned) {
    return Stream.of(TableName.values())
        .flatMap(
            name -> Stream.ofNullable(CommitMark.in(pinned.table(name).iceberg().properties())))
        .max(Comparator.comparingLong(CommitMark::sequence));
  }

  /** Returns the stream's newest commit that the copy holds. */
  public Optional<CommitMark> streamCommit() {
    return newestCommit(pinned);
  }

  /**
   * Creates the target's tables, or finds those of an earlier copy, and returns the target's id.
   */
  public String prepare() {
    requireVacant();
    WarehouseSetup.createNamespace(catalog, identifier(TableName.SEALS).namespace());
    // Seals come first, since they say whose copy this is.
    for (TableName name : sealsFirst()) {
      Map<String, String> own = new HashMap<>(Map.of(WarehouseSetup.OWNED, name.label()));
      if (name == TableName.SEALS) {
        own.putAll(Map.of(CopyOrigin.IDS, originIds(), WarehouseSetup.COPYING, "true"));
      }
      TypedTable<?> copy =
          find(name)
              .orElseGet(
                  () ->
                      typed(
                          name,
                          TableCopy.create(
                              catalog, identifier(name), pinned.table(name).iceberg(), own)));
      tables.put(name, new TableCopy(pinned.table(name), copy));
    }
    requireOwnFolders();
    tables.values().forEach(TableCopy::copyShape);
    return table(TableName.SEALS).target().iceberg().uuid().toString();
  }

  private void requireVacant() {
    String place = Catalogs.describe(target.warehouse());
    Optional<Table> seals = find(TableName.SEALS).map(TypedTable::iceberg);
    if (seals.filter(table -> table.uuid().equals(source.seals().iceberg().uuid())).isPresent()) {
      throw new ConfigException(
          "%s names the warehouse that is to be copied. Give it another warehouse.path, catalog or namespace."
              .formatted(target.file()));
    }
    List<TypedTable<?>> found =
        sealsFirst().stream().map(this::find).<TypedTable<?>>flatMap(Optional::stream).toList();
    boolean earlierCopy =
        seals.stream()
            .flatMap(table -> CopyOrigin.idsOf(table).stream().limit(1))
            .anyMatch(StreamStatus.idOf(source)::equals);
    boolean streamed =
        found.stream()
            .flatMap(table -> table.iceberg().properties().keySet().stream())
            .anyMatch(StreamWriter::isOfJob);
    if (earlierCopy && (streamed || !found.stream().allMatch(TableCopy::isAsCopied))) {
      throw new PaylakeException(
          "The copy in %s has been written to since it was made, and copying again would lose that. Name an empty warehouse in %s."
              .formatted(place, target.file()));
    }
    if (!earlierCopy) {
      if (streamed
          || found.stream().anyMatch(table -> !table.files(Expressions.alwaysTrue()).isEmpty())) {
        throw new PaylakeException(
            "The warehouse in %s holds other data. Name an empty one in %s."
                .formatted(place, target.file()));
      }
      found.forEach(empty -> catalog.dropTable(identifier(empty.name()), false));
    }
  }

  /**
   * Another catalog may put the tables in the folders of the source or of a third warehouse, whose
   * files would then pass for orphans.
   */
  private void requireOwnFolders() {
    Optional<TableCopy> shared =
        tables.values().stream()
            .filter(table -> table.sharesItsFolder() || (table.isNew() && liesInSource(table)))
            .findFirst();
    if (shared.isPresent()) {
      String folder = shared.get().target().iceberg().location();
      tables.values().stream()
          .filter(TableCopy::isNew)
          .forEach(table -> catalog.dropTable(identifier(table.target().name()), false));
      throw new PaylakeException(
          "The folder %s is another table's. Give %s another location or namespace."
              .formatted(folder, target.file()));
    }
  }

  private boolean liesInSource(TableCopy table) {
    String folder = table.target().iceberg().location() + "/";
    return Stream.of(TableName.values())
        .anyMatch(name -> folder.startsWith(pinned.table(name).iceberg().location() + "/"));
  }

  /** Copies the data files that the target lacks, and returns their size. */
  public long copyFiles(Consumer<String> progress) {
    long total =
        tables.values().stream()
            .flatMap(table -> table.missingFiles().stream())
            .mapToLong(DataFile::fileSizeInBytes)
            .sum();
    var done = new AtomicLong();
    ExecutorService threads = Executors.newFixedThreadPool(FILES_AT_ONCE);
    try {
      for (TableCopy table : tables.values()) {
        Tasks.foreach(table.missingFiles())
            .executeWith(threads)
            .stopOnFailure()
            .run(
                file -> {
                  table.copy(file);
                  progress.accept(
                      "copied %,d of %,d MB"
                          .formatted(done.addAndGet(file.fileSizeInBytes()) >> 20, total >> 20));
                });
      }
    } finally {
      threads.shutdownNow();
    }
    return total;
  }

  /**
   * Makes the copy the target's content, and returns each table's rows.
   *
   * @param hasState whether the target has a savepoint that fits
   */
  public Map<TableName, Long> commit(boolean hasState) {
    TypedTable<?> seals = table(TableName.SEALS).target();
    seals.newCommit().set(WarehouseSetup.COPYING, "true").commit();
    ErasureKey.find(source.catalog(), source.namespace())
        .ifPresent(key -> key.storeIn(catalog, identifier(TableName.SEALS).namespace()));
    Map<String, String> ofSeals =
        new HashMap<>(Map.of(CopyOrigin.IDS, originIds(), WarehouseSetup.COPYING, "true"));
    streamCommit()
        .filter(last -> !hasState)
        .ifPresent(last -> ofSeals.put(CopyOrigin.WITHOUT_STATE_AT, last.toString()));
    Map<TableName, Long> rows = new EnumMap<>(TableName.class);
    tables.forEach((name, table) -> rows.put(name, table.rows()));
    List.copyOf(tables.keySet()).parallelStream()
        .forEach(
            name -> {
              table(name).commit(name == TableName.SEALS ? ofSeals : Map.of());
              // What the source has erased or expired must not live on in its backup.
              if (Purge.obstacle(table(name).target().iceberg()) == null) {
                Purge.run(table(name).target());
              }
            });
    seals.newCommit().remove(WarehouseSetup.COPYING).commit();
    return rows;
  }

  private String originIds() {
    return Stream.concat(
            Stream.of(StreamStatus.idOf(source)),
            CopyOrigin.idsOf(source.seals().iceberg()).stream())
        .collect(Collectors.joining(" "));
  }

  private static List<TableName> sealsFirst() {
    return Stream.of(TableName.values())
        .sorted(Comparator.comparing(name -> name != TableName.SEALS))
        .toList();
  }

  private Optional<TypedTable<?>> find(TableName name) {
    return catalog.tableExists(identifier(name))
        ? Optional.of(typed(name, WarehouseSetup.requireOwned(catalog.loadTable(identifier(name)))))
        : Optional.empty();
  }

  private TypedTable<?> typed(TableName name, Table table) {
    return new TypedTable<>(name, Layout.of(name, source.settings()), table);
  }

  private TableCopy table(TableName name) {
    return requireNonNull(tables.get(name));
  }

  private TableIdentifier identifier(TableName name) {
    return WarehouseSetup.identifier(target, name);
  }

  @Override
  public void close() {
    Warehouse.close(catalog);
  }
}
