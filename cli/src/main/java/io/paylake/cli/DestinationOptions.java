package io.paylake.cli;

import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.MappingConfig;
import io.paylake.common.config.SourceConfig;
import io.paylake.shop.Destination;
import io.paylake.shop.FileDestination;
import io.paylake.shop.KafkaDestination;
import io.paylake.shop.KafkaDestination.Topic;
import io.paylake.shop.SampleConfig;
import io.paylake.shop.SampleFormat;
import io.paylake.shop.Traffic;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code generate} that say where the traffic goes. */
final class DestinationOptions {
  private static final String CONFIG_FILE = "paylake.yaml";

  @Option(
      names = "--to",
      paramLabel = "FOLDER",
      description = "Write two files, and a paylake.yaml that reads them, into this folder.")
  private @Nullable Path folder;

  @Option(
      names = "--kafka",
      paramLabel = "SERVERS",
      description = "Send JSON to the topics \"orders\" and \"payments\" at these brokers.")
  private @Nullable String servers;

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      description =
          "Write to this configuration's sources, and use its window. Records keep the"
              + " default field names.")
  private @Nullable Path configFile;

  @Option(
      names = "--format",
      paramLabel = "NAME",
      description = "For files: json (JSON Lines, the default) or csv.")
  private SampleFormat format = SampleFormat.JSON;

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "For a topic that must be created (default: 4).")
  private int partitions = 4;

  @Option(names = "--overwrite", description = "Replace files that exist.")
  private boolean overwrite;

  /** Checks the options, and returns the configuration if they name one. */
  @Nullable Config config() {
    if (Stream.of(folder, servers, configFile).filter(Objects::nonNull).count() != 1) {
      throw new ConfigException(
          "Say where the traffic goes, with one of --to FOLDER, --kafka SERVERS and -c FILE.");
    }
    if (partitions < 1) {
      throw new ConfigException("--partitions is " + partitions + ", but must be at least 1.");
    }
    return configFile == null ? null : Config.load(configFile);
  }

  /** Returns what will read the traffic, given the result of {@link #config}. */
  SampleReader reader(@Nullable Config config) {
    if (config != null) {
      return new SampleReader.Existing(config);
    }
    if (folder == null) {
      return new SampleReader.Unknown();
    }
    Path file = folder.resolve(CONFIG_FILE);
    return Files.exists(file) ? SampleReader.in(file) : new SampleReader.Offered();
  }

  Destination open(@Nullable Config config, Traffic traffic) {
    if (folder != null) {
      Stream.of(Input.values()).map(format::fileName).map(folder::resolve).forEach(this::claim);
      return FileDestination.in(folder, format, traffic);
    }
    if (config == null || config.firstBlock(Input.ORDERS).source() instanceof SourceConfig.Kafka) {
      if (format != SampleFormat.JSON) {
        throw new ConfigException("--format csv is for files. Kafka is sent JSON.");
      }
      if (config != null) {
        requireReadable(config, SampleFormat.JSON);
      }
      return config == null
          ? KafkaDestination.at(Objects.requireNonNull(servers), partitions)
          : new KafkaDestination(
              topic(config, Input.ORDERS), topic(config, Input.PAYMENTS), partitions);
    }
    Path orders = file(config, Input.ORDERS);
    Path payments = file(config, Input.PAYMENTS);
    if (formatOf(orders) != formatOf(payments)) {
      throw unusable(config, Input.PAYMENTS);
    }
    requireReadable(config, formatOf(orders));
    return new FileDestination(orders, payments, formatOf(orders), traffic);
  }

  /** Leaves a configuration beside the files, unless one is there. */
  void offerConfig(Traffic traffic, PrintWriter err) throws IOException {
    Path file = folder == null ? null : folder.resolve(CONFIG_FILE);
    if (file != null && !Files.exists(file)) {
      Files.writeString(file, SampleConfig.forFiles(format, traffic));
      err.println("Next: paylake run --drain -c " + file);
    }
  }

  /** Refuses to replace a file, unless that was asked for. */
  void claim(Path file) {
    if (Files.exists(file) && !overwrite) {
      throw new ConfigException(file + " exists. Add --overwrite to replace it.");
    }
  }

  /** The printed answer holds only if the configuration reads the records as they are meant. */
  private static void requireReadable(Config config, SampleFormat written) {
    for (Input input : Input.values()) {
      MappingConfig mapping = config.firstBlock(input).mapping();
      Set<String> obstacles = new TreeSet<>(mapping.meaning().keySet());
      obstacles.remove("time-zone");
      if (SampleConfig.readsStatus(mapping)) {
        Map<String, String> known = SampleConfig.statusMeaning(input);
        obstacles.removeIf(key -> Objects.equals(known.get(key), mapping.meaning().get(key)));
      }
      if (mapping.format() != null && !mapping.format().name().equals(written.name())) {
        obstacles.add("format");
      }
      if (!obstacles.isEmpty()) {
        throw new ConfigException(
            ("%s: %s sets %s, but generate writes plain %s with the default fields."
                    + " Remove that, or use --to or --kafka.")
                .formatted(config.file(), input.label(), String.join(", ", obstacles), written));
      }
    }
  }

  private static Topic topic(Config config, Input input) {
    if (config.firstBlock(input).source() instanceof SourceConfig.Kafka kafka
        && kafka.topics().size() == 1
        && !config
            .firstBlock(Input.ORDERS)
            .source()
            .equals(config.firstBlock(Input.PAYMENTS).source())) {
      return new Topic(kafka.bootstrapServers(), kafka.topics().get(0), kafka.properties());
    }
    throw unusable(config, input);
  }

  private Path file(Config config, Input input) {
    if (config.firstBlock(input).source() instanceof SourceConfig.Files files
        && files.patterns().size() == 1
        && !files.patterns().get(0).matches("(?s).*([*?\\[{]|:/).*")
        && !config
            .firstBlock(Input.ORDERS)
            .source()
            .equals(config.firstBlock(Input.PAYMENTS).source())) {
      Path path = Path.of(files.patterns().get(0));
      boolean isFile = !Files.isDirectory(path) && path.toString().matches(".*\\.(csv|jsonl?)");
      if (isFile || Files.isDirectory(path) || !path.getFileName().toString().contains(".")) {
        Path file = isFile ? path : path.resolve(format.fileName(input));
        claim(file);
        return file;
      }
    }
    throw unusable(config, input);
  }

  private static SampleFormat formatOf(Path file) {
    return file.toString().endsWith(".csv") ? SampleFormat.CSV : SampleFormat.JSON;
  }

  private static ConfigException unusable(Config config, Input input) {
    return new ConfigException(
        ("%s: generate cannot write to the source of %s. It needs a topic for each input, or a"
                + " folder or a file (both .csv or both .jsonl) for each. Or use --to or --kafka.")
            .formatted(config.file(), input.label()));
  }
}
