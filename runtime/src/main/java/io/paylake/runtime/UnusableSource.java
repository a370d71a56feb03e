package io.paylake.runtime;

import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.SourceConfig;
import io.paylake.warehouse.table.ProgressRow;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A topic or file that the stream has read rows of, none of which was an order or a payment. */
public record UnusableSource(BlockConfig block, String name, long rows) {

  /** Returns those in an input's progress that the configuration still names, largest first. */
  public static List<UnusableSource> in(Config config, @Nullable ProgressRow row) {
    List<UnusableSource> sources = new ArrayList<>();
    if (row == null || row.progress().unusable().isEmpty()) {
      return sources;
    }
    for (BlockConfig block : config.blocks(row.progress().input())) {
      row.progress()
          .unusable()
          .forEach(
              (qualified, rows) -> {
                String prefix = block.qualify("");
                if (qualified.startsWith(prefix)
                    && isRead(config, block, qualified.substring(prefix.length()))) {
                  sources.add(
                      new UnusableSource(block, qualified.substring(prefix.length()), rows));
                }
              });
    }
    sources.sort(Comparator.comparingLong(UnusableSource::rows).reversed());
    return sources;
  }

  private static boolean isRead(Config config, BlockConfig block, String name) {
    return block.source() instanceof SourceConfig.Kafka kafka
        ? !name.contains(":") && kafka.subscribes(name)
        : name.startsWith("/") && Files.exists(Path.of(name)) && !config.sharesFiles(block);
  }

  public String describe() {
    return "None of the %,d rows of %s can be used as %s; if it has another shape, give it a block of its own."
        .formatted(rows, name, block.label());
  }
}
