package io.paylake.reconcile;

import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.SourceConfig;
import io.paylake.formats.InputFiles;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The files to load.
 *
 * @param newMapping whether the mapping may differ from an earlier load's
 */
public record FilesToLoad(Map<Input, List<Path>> files, boolean newMapping) {

  /** Finds the files of those of the inputs that the configuration reads from files. */
  public static FilesToLoad of(Config config, Set<Input> inputs, boolean newMapping) {
    Map<Input, List<Path>> files = new EnumMap<>(Input.class);
    for (Input input : inputs) {
      if (config.input(input).source() instanceof SourceConfig.Files source) {
        List<Path> found = InputFiles.list(source);
        if (found.isEmpty()) {
          throw new PaylakeException(
              "No file of %s matches %s. Check the path."
                  .formatted(input.label(), String.join(", ", source.patterns())));
        }
        files.put(input, found);
      }
    }
    if (files.isEmpty()) {
      throw new ConfigException(
          "%s reads from Kafka. Name the files to load with --orders and --payments."
              .formatted(config.file()));
    }
    return new FilesToLoad(files, newMapping);
  }
}
