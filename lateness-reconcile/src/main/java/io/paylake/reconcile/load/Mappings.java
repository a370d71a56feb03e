package io.paylake.reconcile.load;

import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.reconcile.commit.Lease;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.StoredMapping;
import io.paylake.warehouse.Warehouse;
import java.util.Collection;
import java.util.List;

/**
 * Remembers the mapping under which each input was loaded. Under another, the same rows would
 * become other records, and be doubled or rejected as conflicts in place of being replaced.
 */
record Mappings(Config config, Warehouse warehouse) {
  private static final String MAPPING = Lease.STATE + "mapping.";
  private static final String FIRST_LOAD = Lease.STATE + "first-load";

  boolean isLoaded(Input input) {
    return warehouse.corrections().property(MAPPING + input.label()) != null;
  }

  void requireUnchanged(Input input) {
    String stored = warehouse.corrections().property(MAPPING + input.label());
    if (stored == null) {
      return;
    }
    List<String> changes = StoredMapping.of(config, input).changesSince(stored);
    if (!changes.isEmpty()) {
      throw new ConfigException(
          ("%s maps the rows differently from an earlier load: %s. Loading the same rows again"
                  + " would not replace them. To start afresh, name a new warehouse, or take the"
                  + " loads back with \"paylake reconcile --undo %s\". If these files hold other"
                  + " records, add --new-mapping.")
              .formatted(
                  config.file(),
                  String.join("; ", changes),
                  warehouse.corrections().property(FIRST_LOAD)));
    }
  }

  void record(Collection<Input> inputs, Lease lease) {
    if (inputs.isEmpty()) {
      return;
    }
    GuardedCommit commit = lease.newCommit(warehouse.corrections());
    for (Input input : inputs) {
      commit.set(MAPPING + input.label(), StoredMapping.of(config, input).toJson());
    }
    if (warehouse.corrections().property(FIRST_LOAD) == null) {
      commit.set(FIRST_LOAD, lease.run().toString());
    }
    commit.commit();
  }
}
