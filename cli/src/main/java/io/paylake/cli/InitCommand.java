package io.paylake.cli;

import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.ConfigException;
import io.paylake.diagnostics.setup.ConfigDraft;
import io.paylake.diagnostics.setup.InitOptions;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    description = "Looks at files or topics, and writes a configuration for them.")
final class InitCommand extends BaseCommand {

  @Parameters(
      index = "0",
      paramLabel = "ORDERS",
      description = "A file, folder or glob; with --kafka, a topic.")
  private String orders;

  @Parameters(
      index = "1..*",
      arity = "0..*",
      paramLabel = "PAYMENTS",
      description =
          "The same for payments, unless ORDERS holds both. Each further one gets a block.")
  private List<String> payments = new ArrayList<>();

  @Option(
      names = "--orders-table",
      paramLabel = "NAME",
      description =
          "The table of a change log, the sheet or the Protobuf message, if the names do not tell.")
  private @Nullable String ordersTable;

  @Option(names = "--payments-table", paramLabel = "NAME", description = "Likewise, for payments.")
  private @Nullable String paymentsTable;

  @Option(
      names = "--kafka",
      paramLabel = "SERVERS",
      description = "Read topics from these brokers.")
  private @Nullable String kafka;

  @Option(
      names = "--kafka-properties",
      paramLabel = "FILE",
      description =
          "Client settings, such as SASL's. Secrets are written as environment variables.")
  private @Nullable Path kafkaProperties;

  @Option(
      names = "--schema-registry",
      paramLabel = "URL",
      description = "For Avro or Protobuf messages.")
  private @Nullable String registry;

  @Option(
      names = "--schema-file",
      paramLabel = "FILE",
      description =
          "In place of a registry: .avsc, .proto or a descriptor set. Give one, or one for each topic.")
  private List<Path> schemaFiles = new ArrayList<>();

  @Option(names = "--encoding", paramLabel = "NAME", description = "Of the text, if not UTF-8.")
  private @Nullable String encoding;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description = "Of days, and of times that name none (default: UTC).")
  private @Nullable String timeZone;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      defaultValue = "paylake.yaml",
      description = "Where to write, or - to print (default: ${DEFAULT-VALUE}).")
  private Path output;

  @Option(names = "--force", description = "Replace the output if it exists.")
  private boolean force;

  @Override
  public Integer call() {
    boolean print = output.toString().equals("-");
    if (!print && !force && Files.exists(output)) {
      throw new ConfigException(
          output + " exists. Add --force to replace it, or choose another with -o.");
    }
    if (kafka == null && (kafkaProperties != null || registry != null || !schemaFiles.isEmpty())) {
      throw new ConfigException(
          "--kafka-properties, --schema-registry and --schema-file go with --kafka.");
    }
    Map<Input, String> tables = new EnumMap<>(Input.class);
    tables.compute(Input.ORDERS, (input, none) -> ordersTable);
    tables.compute(Input.PAYMENTS, (input, none) -> paymentsTable);
    var known =
        new InitOptions(
            output,
            kafka,
            readKafkaProperties(),
            registry,
            schemaFiles,
            encoding,
            timeZone,
            tables);
    ConfigDraft draft =
        ConfigDraft.of(
            known,
            orders,
            (payments.isEmpty() ? List.of(orders) : payments).toArray(String[]::new));
    if (print) {
      out().print(draft.yaml());
    } else {
      write(draft.yaml());
      out().printf("%s%nWrote %s.%n", draft.summary(), output);
    }
    draft.advice().forEach(err()::println);
    if (!print) {
      err().println("The mapping is a guess. See what it decodes with: paylake check -c " + output);
    }
    return draft.isUsable() ? 0 : 1;
  }

  private Map<String, String> readKafkaProperties() {
    Map<String, String> values = new TreeMap<>();
    if (kafkaProperties != null) {
      var properties = new Properties();
      try (Reader in = Files.newBufferedReader(kafkaProperties)) {
        properties.load(in);
      } catch (IOException | IllegalArgumentException e) {
        throw new ConfigException(kafkaProperties + " cannot be read as a properties file.");
      }
      properties.stringPropertyNames().forEach(key -> values.put(key, properties.getProperty(key)));
    }
    return values;
  }

  private void write(String yaml) {
    try {
      Files.createDirectories(output.toAbsolutePath().getParent());
      Files.writeString(output, yaml);
    } catch (IOException e) {
      throw new PaylakeException(output + " cannot be written: " + e, e);
    }
  }
}
