package io.paylake.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.paylake.common.PaylakeException;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.stream.StreamWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.SupportsPrefixOperations;

/**
 * Makes one table hold the current rows of another. Data files are copied as they are, so the
 * target takes the source's field ids.
 */
final class TableCopy {
  /**
   * A digest of the data files that the last copy left, which tells whether anything else has
   * written rows since.
   */
  private static final String CONTENT = "paylake.copy.content";

  private static final Pattern OF_PLACE =
      Pattern.compile(
          "write\\..*path|write\\.location-provider\\.impl|gc\\.enabled|nessie\\..*|paylake\\.copy\\..*");

  private final Table source;
  private final TypedTable<?> target;
  private final Map<String, DataFile> wanted;
  private final Map<String, DataFile> present;
  private final List<DataFile> copied = Collections.synchronizedList(new ArrayList<>());

  TableCopy(TypedTable<?> source, TypedTable<?> target) {
    this.source = source.iceberg();
    this.target = target;
    this.wanted = filesOf(source);
    this.present = filesOf(target);
  }

  /**
   * A catalog numbers a new table's columns itself, so the table starts with the first alone, whose
   * id is 1 everywhere.
   */
  static Table create(
      Catalog catalog, TableIdentifier identifier, Table source, Map<String, String> properties) {
    return catalog
        .buildTable(identifier, new Schema(source.schema().findField(1)))
        .withProperty(TableProperties.FORMAT_VERSION, "2")
        .withProperties(properties)
        .create();
  }

  static boolean isAsCopied(TypedTable<?> target) {
    Map<String, DataFile> files = filesOf(target);
    return files.isEmpty() || digestOf(files).equals(target.property(CONTENT));
  }

  /** Returns whether the target is as it was created, so that no copy has written a file for it. */
  boolean isNew() {
    return target.iceberg().schemas().size() == 1;
  }

  boolean sharesItsFolder() {
    Table table = target.iceberg();
    return isNew()
        && table.io() instanceof SupportsPrefixOperations io
        && io.listPrefix(table.location() + "/data/").iterator().hasNext();
  }

  /** Gives the target every schema and partitioning that the source has had. */
  void copyShape() {
    TableOperations operations = ((HasTableOperations) target.iceberg()).operations();
    change(
        operations,
        metadata -> {
          source.schemas().values().stream()
              .sorted(Comparator.comparingInt(Schema::schemaId))
              .forEach(metadata::addSchema);
          metadata.setCurrentSchema(
              source.schema(), ((HasTableOperations) source).operations().current().lastColumnId());
        });
    change(
        operations,
        metadata -> {
          source.specs().values().forEach(metadata::addPartitionSpec);
          metadata.setDefaultPartitionSpec(source.spec());
        });
  }

  private static void change(TableOperations operations, Consumer<TableMetadata.Builder> change) {
    TableMetadata base = operations.refresh();
    TableMetadata.Builder builder = TableMetadata.buildFrom(base);
    change.accept(builder);
    TableMetadata next = builder.build();
    if (!next.changes().isEmpty()) {
      operations.commit(base, next);
      operations.refresh();
    }
  }

  List<DataFile> missingFiles() {
    return wanted.entrySet().stream()
        .filter(file -> !present.containsKey(file.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Copies a file, unless a copy that died has done so. Several threads may call it. */
  void copy(DataFile file) {
    Table table = target.iceberg();
    PartitionSpec stored = requireNonNull(source.specs().get(file.specId()));
    PartitionSpec spec =
        table.specs().values().stream().filter(stored::compatibleWith).findFirst().orElseThrow();
    String location =
        spec.isPartitioned()
            ? table.locationProvider().newDataLocation(spec, file.partition(), nameOf(file))
            : table.locationProvider().newDataLocation(nameOf(file));
    var earlier = table.io().newInputFile(location);
    if (!earlier.exists() || earlier.getLength() != file.fileSizeInBytes()) {
      transfer(file, location);
    }
    var metrics =
        new Metrics(
            file.recordCount(),
            file.columnSizes(),
            file.valueCounts(),
            file.nullValueCounts(),
            file.nanValueCounts(),
            file.lowerBounds(),
            file.upperBounds());
    var description =
        DataFiles.builder(spec)
            .withPath(location)
            .withFormat(file.format())
            .withFileSizeInBytes(file.fileSizeInBytes())
            .withMetrics(metrics)
            .withSplitOffsets(file.splitOffsets());
    copied.add(
        (spec.isPartitioned() ? description.withPartition(file.partition()) : description).build());
  }

  private void transfer(DataFile file, String location) {
    try (var in = source.io().newInputFile(file).newStream();
        var out = target.iceberg().io().newOutputFile(location).createOrOverwrite()) {
      long bytes = in.transferTo(out);
      if (bytes != file.fileSizeInBytes()) {
        throw new IOException(
            "it has %,d bytes, and the table says %,d".formatted(bytes, file.fileSizeInBytes()));
      }
    } catch (IOException | UncheckedIOException | NotFoundException e) {
      throw new PaylakeException(
          "%s cannot be copied (%s). Run the copy again once that is mended."
              .formatted(file.location(), e.getMessage()),
          e);
    }
  }

  /** Commits the files and the source's properties, with some of the target's own. */
  void commit(Map<String, String> own) {
    Map<String, String> properties = new HashMap<>(source.properties());
    properties
        .keySet()
        .removeIf(
            key ->
                OF_PLACE.matcher(key).matches()
                    || BatchLock.isOfHolder(key)
                    || StreamWriter.isOfJob(key));
    properties.putAll(own);
    properties.put(CONTENT, digestOf(wanted));
    GuardedCommit commit = target.newCommit();
    properties.forEach(commit::set);
    target.iceberg().properties().keySet().stream()
        .filter(key -> key.startsWith("paylake.") && !properties.containsKey(key))
        .forEach(commit::remove);
    commit.commit(
        guarded -> {
          OverwriteFiles overwrite = guarded.newOverwrite();
          present.entrySet().stream()
              .filter(file -> !wanted.containsKey(file.getKey()))
              .forEach(file -> overwrite.deleteFile(file.getValue()));
          copied.forEach(overwrite::addFile);
          return overwrite;
        });
  }

  TypedTable<?> target() {
    return target;
  }

  long rows() {
    return wanted.values().stream().mapToLong(DataFile::recordCount).sum();
  }

  private static Map<String, DataFile> filesOf(TypedTable<?> table) {
    return table.files(table.iceberg().currentSnapshot(), Expressions.alwaysTrue()).stream()
        .collect(Collectors.toMap(TableCopy::nameOf, file -> file));
  }

  private static String digestOf(Map<String, DataFile> files) {
    return UUID.nameUUIDFromBytes(String.join(" ", new TreeSet<>(files.keySet())).getBytes(UTF_8))
        .toString();
  }

  private static String nameOf(DataFile file) {
    return file.location().substring(file.location().lastIndexOf('/') + 1);
  }
}
