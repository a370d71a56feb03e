package io.paylake.reconcile;

import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.StoredMapping;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.stream.StreamStatus;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the mapping under which each block was loaded. Under another, the same rows would
 * become other records, and be doubled or rejected as conflicts in place of being replaced.
 */
record LoadMappings(Config config, Warehouse warehouse) {
  private static final String MAPPING = BatchLock.STATE + "mapping.";
  private static final String FIRST_LOAD = BatchLock.STATE + "first-load";

  void requireUnchanged(Collection<BlockConfig> blocks) {
    List<String> changes = new ArrayList<>();
    for (BlockConfig block : blocks) {
      String stored = stored(block);
      if (stored != null) {
        changes.addAll(StoredMapping.of(block).changesSince(stored));
      }
    }
    if (!changes.isEmpty()) {
      String firstLoad = warehouse.corrections().property(FIRST_LOAD);
      String undo =
          firstLoad == null
              ? ""
              : ", or take the loads back with \"paylake reconcile --undo " + firstLoad + "\"";
      throw new ConfigException(
          ("%s maps the rows differently from those already stored: %s. Loading the same rows again"
                  + " would not replace them. To start afresh, name a new warehouse%s. If these files"
                  + " hold other records, or these settings give the same ones, add --new-mapping.")
              .formatted(config.file(), String.join("; ", changes), undo));
    }
  }

  /** Returns the last load's mapping, or else that of a stream that has stored records. */
  private @Nullable String stored(BlockConfig block) {
    String loaded = warehouse.corrections().property(MAPPING + block.id());
    if (loaded != null) {
      return loaded;
    }
    var streamed = StreamStatus.read(warehouse).latest().get(block.input());
    return streamed == null || streamed.progress().counts().usable() == 0
        ? null
        : warehouse.seals().property(StoredMapping.OF_STREAM + block.id());
  }

  void record(Collection<BlockConfig> blocks, BatchLock lock) {
    if (blocks.isEmpty()) {
      return;
    }
    GuardedCommit commit = lock.newCommit(warehouse.corrections());
    for (BlockConfig block : blocks) {
      commit.set(MAPPING + block.id(), StoredMapping.of(block).toJson());
    }
    if (warehouse.corrections().property(FIRST_LOAD) == null) {
      commit.set(FIRST_LOAD, lock.run().toString());
    }
    commit.commit();
  }
}
