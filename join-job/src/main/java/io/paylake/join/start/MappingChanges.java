package io.paylake.join.start;

import io.paylake.common.config.Config;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.mapping.MappingHistory;
import io.paylake.warehouse.mapping.OtherMapping;
import io.paylake.warehouse.stream.FreshStart;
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

  /** Warns if stored records have another mapping, and notes this start's. */
  public static void note(Config config, Warehouse warehouse, FreshStart start) {
    GuardedCommit commit = warehouse.seals().newCommit();
    if (MappingHistory.of(warehouse)
        .streamStarts(config, start.frontier(), start.newestTime(), commit)) {
      commit.commit();
    }
    List<OtherMapping> others = OtherMapping.in(warehouse);
    if (!others.isEmpty()) {
      LOG.warn(
          "The mapping has changed: {}. It applies to rows read from now on. \"paylake restate\" reads the stored ones this way too, and \"paylake restate --accept\" keeps them as they are.",
          OtherMapping.describe(others));
    }
  }
}
