package io.paylake.runtime;

import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.flink.TaskFailures;
import io.paylake.join.Launch;
import io.paylake.join.start.DurableCheckpoints;
import io.paylake.warehouse.LocalFileIO;
import io.paylake.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;

/**
 * Refuses storage that the cluster's processes do not share. A path cannot tell a network file
 * system from a local disk, so each process looks for a file that the submitter saw there. This is
 * the job's checkpoint storage because that is made on the JobManager and in every task, before any
 * state is read or written.
 */
public final class SharedStorage extends DurableCheckpoints {
  private static final ConfigOption<String> IN_CHECKPOINTS =
      ConfigOptions.key("paylake.witness.checkpoints").stringType().noDefaultValue();
  private static final ConfigOption<String> IN_WAREHOUSE =
      ConfigOptions.key("paylake.witness.warehouse").stringType().noDefaultValue();

  static void requireSharedCatalog(Config config) {
    Map<String, String> catalog = config.warehouse().catalog().values();
    if (catalog.isEmpty() || catalog.getOrDefault("uri", "").startsWith("jdbc:sqlite:")) {
      throw new ConfigException(
          config.file()
              + ": the warehouse's catalog is an SQLite file, whose locks do not hold between"
              + " machines. For a cluster, set warehouse.catalog to PostgreSQL or a REST catalog.");
    }
  }

  /** Makes the job check its folders, where they are not in an object store. */
  static void guard(Launch launch, Warehouse warehouse) throws IOException {
    Configuration options = launch.options();
    options.set(CheckpointingOptions.CHECKPOINT_STORAGE, SharedStorage.class.getName());
    if (LocalFileIO.isLocal(launch.folder())) {
      Path folder = Files.createDirectories(LocalFileIO.pathOf(launch.folder()));
      options.set(IN_CHECKPOINTS, Files.writeString(folder.resolve(".shared"), "").toString());
    }
    String tables = warehouse.seals().iceberg().location();
    if (LocalFileIO.isLocal(tables)) {
      options.set(IN_WAREHOUSE, LocalFileIO.pathOf(tables).toString());
    }
  }

  @Override
  protected void check(ReadableConfig options) {
    options.getOptional(IN_CHECKPOINTS).ifPresent(path -> require(path, "checkpoint folder"));
    options.getOptional(IN_WAREHOUSE).ifPresent(path -> require(path, "warehouse's folder"));
  }

  private static void require(String witness, String what) {
    if (!Files.exists(Path.of(witness))) {
      throw TaskFailures.fatal(
          new ConfigException(
              ("The %s is not shared: a JobManager or TaskManager does not see %s, so what one"
                      + " machine wrote would be lost to the others. Mount it at that path on"
                      + " every machine, or use an object store.")
                  .formatted(what, witness)));
    }
  }
}
