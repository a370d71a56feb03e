package io.paylake.join.start;

import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.StoredMapping;
import io.paylake.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells when the stream's mapping has changed. That is no refusal, since a mapping must follow its
 * source, and mending one is how rejected rows come back.
 */
public final class MappingChanges {
  private static final Logger LOG = LoggerFactory.getLogger(MappingChanges.class);

  private MappingChanges() {}

  /** Warns of what differs from the last start, if that stored any record, and notes this start. */
  public static void note(Config config, Warehouse warehouse, boolean hasRecords) {
    GuardedCommit commit = warehouse.seals().newCommit();
    List<String> changes = new ArrayList<>();
    boolean first = false;
    for (BlockConfig block : config.blocks()) {
      var mapping = StoredMapping.of(block);
      String stored = warehouse.seals().property(StoredMapping.OF_STREAM + block.id());
      first |= stored == null;
      changes.addAll(stored == null ? List.of() : mapping.changesSince(stored));
      commit.set(StoredMapping.OF_STREAM + block.id(), mapping.toJson());
    }
    if (hasRecords && !changes.isEmpty()) {
      LOG.warn(
          "The mapping has changed: {}. It applies to rows read from now on, and to rejected"
              + " ones after \"paylake reconcile --retry-rejects\". To read the stored ones this way too, name a new warehouse.",
          String.join("; ", changes));
    }
    if (first || !changes.isEmpty()) {
      commit.commit();
    }
  }
}
