package io.paylake.reconcile.repair;

import io.paylake.common.Times;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.SourceConfig;
import java.util.Map;

/**
 * What the user asked of a restate.
 *
 * @param from the start of the time to read again, or {@code Long.MIN_VALUE}
 * @param to its end, or {@code Long.MAX_VALUE}
 * @param accept whether to keep the stored records as they are, and take them for those of the
 *     configured mapping
 * @param acceptLoss whether to go on when the source has less than the tables
 * @param moreFiles by block, files to read besides the configured sources
 */
public record RestateRequest(
    boolean dryRun,
    long from,
    long to,
    boolean accept,
    boolean acceptLoss,
    Map<BlockConfig, SourceConfig.Files> moreFiles) {
  public RestateRequest {
    if (from >= to) {
      throw new ConfigException(
          "--from is %s, which is not before --to, %s."
              .formatted(Times.format(from), Times.format(to)));
    }
    if (accept && (acceptLoss || !moreFiles.isEmpty())) {
      throw new ConfigException(
          "--accept reads nothing again, so it takes no files and no --accept-loss.");
    }
  }

  boolean namesSource() {
    return from != Long.MIN_VALUE || to != Long.MAX_VALUE || !moreFiles.isEmpty();
  }
}
