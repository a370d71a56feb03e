package io.paylake.diagnostics.setup;

import io.paylake.common.FileState;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.SourceConfig;
import io.paylake.formats.FileDecoder;
import io.paylake.formats.InputFiles;
import io.paylake.formats.MessageDecoder;
import io.paylake.ingest.Reading;
import io.paylake.ingest.kafka.TopicSampler;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Decodes the newest messages of a block's topics, or the first rows of its files, keeping none.
 */
public final class BlockReadings {

  private BlockReadings() {}

  /** Gives the readings of about so many rows, and returns whether those are all. */
  public static boolean forEach(Config config, BlockConfig block, int rows, Consumer<Reading> out) {
    if (block.source() instanceof SourceConfig.Kafka kafka) {
      MessageDecoder decoder = MessageDecoder.create(config, block);
      var topics = new TopicSampler(kafka, block.label());
      topics.forEach(rows, each -> decoder.decode(each, out));
      return !topics.hasMoreThan(rows);
    }
    int left = rows;
    for (Path path : InputFiles.list((SourceConfig.Files) block.source())) {
      if (left > 0) {
        try (FileDecoder decoder = FileDecoder.open(config, block, path, FileState.NONE)) {
          for (Reading row = decoder.next(); row != null && left > 0; row = decoder.next()) {
            out.accept(row);
            left--;
          }
        }
      }
    }
    return left > 0;
  }
}
