package io.paylake.warehouse.upkeep;

import io.paylake.common.Times;
import io.paylake.warehouse.Frontier;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.views.WarehouseSnapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.PropertyUtil;

/**
 * Deletes the files that a failed writer left in a table's own two folders. Files are matched by
 * their unique names, so that two spellings of one location cannot make a live file look lost.
 *
 * @param cutoff files written at or after this time stay
 */
record OrphanFiles(long cutoff) {
  private static final long MARGIN_BEFORE_LAST_COMMIT = Times.DAY;
  private static final List<String> ENDINGS = List.of(".parquet", ".avro", ".metadata.json");

  /**
   * A checkpoint names files that are not committed yet, for as long as the stream stays stopped.
   * They were written around its last commit, so only clearly older files are lost.
   */
  static long cutoff(WarehouseSnapshot pinned, long retentionMillis, long now) {
    TypedTable<?> progress = pinned.table(TableName.PROGRESS);
    long lastCommit =
        progress.files(Expressions.alwaysTrue()).stream()
            .mapToLong(progress::lastTime)
            .max()
            .orElse(pinned.table(TableName.SEALS).property(Frontier.STREAM_ID) == null ? now : 0);
    return Math.min(now - retentionMillis, lastCommit - MARGIN_BEFORE_LAST_COMMIT);
  }

  static boolean mayDeleteFiles(Table table) {
    return PropertyUtil.propertyAsBoolean(table.properties(), TableProperties.GC_ENABLED, true);
  }

  /**
   * Returns the number of files deleted.
   *
   * @param guard is checked after the listing, which so holds no file of a run that has taken over
   */
  long remove(Table table, GuardedCommit guard) {
    if (!(table.io() instanceof SupportsPrefixOperations io) || !mayDeleteFiles(table)) {
      return 0;
    }
    Map<String, String> candidates = new HashMap<>();
    for (String folder : List.of("/data/", "/metadata/")) {
      for (FileInfo file : io.listPrefix(table.location() + folder)) {
        if (file.createdAtMillis() < cutoff
            && ENDINGS.stream().anyMatch(file.location()::endsWith)) {
          candidates.put(nameOf(file.location()), file.location());
        }
      }
    }
    guard.check();
    List<String> named = new ArrayList<>(ReachableFileUtil.metadataFileLocations(table, false));
    named.addAll(ReachableFileUtil.manifestListLocations(table));
    named.addAll(ReachableFileUtil.statisticsFilesLocations(table));
    named.forEach(location -> candidates.remove(nameOf(location)));
    spareFilesOfSnapshots(table, candidates);
    candidates.values().forEach(io::deleteFile);
    return candidates.size();
  }

  /** Goes from the newest snapshot back, since that one alone usually names every candidate. */
  private static void spareFilesOfSnapshots(Table table, Map<String, String> candidates) {
    List<Snapshot> newestFirst = new ArrayList<>();
    table.snapshots().forEach(snapshot -> newestFirst.add(0, snapshot));
    Set<String> seen = new HashSet<>();
    for (Snapshot snapshot : newestFirst) {
      if (candidates.isEmpty()) {
        return;
      }
      for (ManifestFile manifest : snapshot.allManifests(table.io())) {
        if (seen.add(manifest.path())) {
          candidates.remove(nameOf(manifest.path()));
          try (var paths = pathsIn(manifest, table)) {
            paths.forEach(location -> candidates.remove(nameOf(location)));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      }
    }
  }

  private static CloseableIterable<String> pathsIn(ManifestFile manifest, Table table) {
    return manifest.content() == ManifestContent.DATA
        ? ManifestFiles.readPaths(manifest, table.io(), table.specs())
        : CloseableIterable.transform(
            ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs()),
            DeleteFile::location);
  }

  private static String nameOf(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }
}
