package io.paylake.reconcile;

import io.paylake.common.Input;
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
 * Remembers the mapping under which each input was loaded. Under another, the same rows would
 * become other records, and be doubled or rejected as conflicts in place of being replaced.
 */
record LoadMappings(Config config, Warehouse warehouse) {
  private static final String MAPPING = BatchLock.STATE + "mapping.";
  private static final String FIRST_LOAD = BatchLock.STATE + "first-load";

  void requireUnchanged(Collection<Input> inputs) {
    List<String> changes = new ArrayList<>();
    for (Input input : inputs) {
      String stored = stored(input);
      if (stored != null) {
        changes.addAll(StoredMapping.of(config, input).changesSince(stored));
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
  private @Nullable String stored(Input input) {
    String loaded = warehouse.corrections().property(MAPPING + input.label());
    if (loaded != null) {
      return loaded;
    }
    var streamed = StreamStatus.read(warehouse).latest().get(input);
    return streamed == null || streamed.progress().counts().usable() == 0
        ? null
        : warehouse.seals().property(StoredMapping.OF_STREAM + input.label());
  }

  void record(Collection<Input> inputs, BatchLock lock) {
    if (inputs.isEmpty()) {
      return;
    }
    GuardedCommit commit = lock.newCommit(warehouse.corrections());
    for (Input input : inputs) {
      commit.set(MAPPING + input.label(), StoredMapping.of(config, input).toJson());
    }
    if (warehouse.corrections().property(FIRST_LOAD) == null) {
      commit.set(FIRST_LOAD, lock.run().toString());
    }
    commit.commit();
  }
}
