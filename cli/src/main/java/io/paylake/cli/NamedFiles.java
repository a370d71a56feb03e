package io.paylake.cli;

import io.paylake.common.Input;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.SourceConfig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The options that name files of an input, as a picocli mixin. */
final class NamedFiles {
  @Option(
      names = "--orders",
      paramLabel = "PATH",
      description = "A file, folder or glob of orders.")
  private List<String> orders = new ArrayList<>();

  @Option(names = "--payments", paramLabel = "PATH", description = "Likewise, of payments.")
  private List<String> payments = new ArrayList<>();

  @Option(
      names = "--block",
      paramLabel = "N",
      description = "Whose mapping the named files have, where an input has several blocks.")
  private int block;

  /** Returns the files by the block whose mapping they have. */
  Map<BlockConfig, SourceConfig.Files> in(Config config) {
    Map<BlockConfig, SourceConfig.Files> named = new LinkedHashMap<>();
    for (Input input : Input.values()) {
      List<String> paths =
          switch (input) {
            case ORDERS -> orders;
            case PAYMENTS -> payments;
          };
      if (!paths.isEmpty()) {
        named.put(
            blockOf(config, input),
            new SourceConfig.Files(
                paths.stream()
                    .map(
                        path ->
                            path.contains("://")
                                ? path
                                : "" + Path.of(path).toAbsolutePath().normalize())
                    .toList()));
      }
    }
    return named;
  }

  private BlockConfig blockOf(Config config, Input input) {
    List<BlockConfig> blocks = config.blocks(input);
    if (blocks.size() > 1 && (block < 1 || block > blocks.size())) {
      throw new ConfigException(
          "%s has %d blocks. Say whose mapping these files have, with --block and a number from 1 to %2$d."
              .formatted(input.label(), blocks.size()));
    }
    return blocks.get(blocks.size() == 1 ? 0 : block - 1);
  }
}
