package io.paylake.reconcile;

import io.paylake.common.FileContent;
import io.paylake.common.FileState;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.SourceConfig;
import io.paylake.formats.InputFiles;
import io.paylake.formats.file.InputStorage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The files to load.
 *
 * @param files those of each block, in the order in which they are read
 */
public record FilesToLoad(Map<BlockConfig, List<Path>> files) {
  /** Finds the files of those of the blocks that read from files. */
  public static FilesToLoad of(Config config, List<BlockConfig> blocks) {
    Map<BlockConfig, List<Path>> files = new LinkedHashMap<>();
    for (BlockConfig block : blocks) {
      if (block.source() instanceof SourceConfig.Files source) {
        List<Path> found = InputFiles.list(source);
        if (found.isEmpty()) {
          throw new PaylakeException(
              "No file of %s matches %s. Check the path."
                  .formatted(block.label(), String.join(", ", source.patterns())));
        }
        files.put(block, found);
      }
    }
    if (files.isEmpty()) {
      throw new ConfigException(
          "%s reads from Kafka. Name the files to load with --orders and --payments."
              .formatted(config.file()));
    }
    return new FilesToLoad(files);
  }

  public List<FileContent> contents() {
    return files.values().stream()
        .flatMap(List::stream)
        .distinct()
        .parallel()
        .map(FilesToLoad::contentOf)
        .toList();
  }

  /** Returns each file's state, numbering those that the warehouse has not read before. */
  public static Map<Path, FileState> states(
      List<FileContent> contents, FileContent.Numbering numbering) {
    List<FileState> states = numbering.statesOf(contents);
    return IntStream.range(0, states.size())
        .boxed()
        .collect(Collectors.toMap(index -> contents.get(index).path(), states::get));
  }

  private static FileContent contentOf(Path file) {
    try {
      return InputStorage.contentOf(file);
    } catch (IOException e) {
      throw InputFiles.unreadable(file, e);
    }
  }
}
