package io.paylake.analytics.ddl;

import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Format;
import io.paylake.common.config.SourceConfig;
import io.paylake.common.config.TextConfig;
import io.paylake.formats.InputFiles;
import io.paylake.formats.file.FileKinds;
import io.paylake.formats.file.FileRows;
import io.paylake.formats.file.InputStorage;
import io.paylake.formats.row.Slots;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How Flink's own connectors read an input.
 *
 * @param columns the columns of CSV, in order; null for JSON
 */
record FlinkSource(Map<String, String> options, @Nullable List<String> columns) {

  /** Returns nothing unless the input is UTF-8 JSON or CSV, in Kafka or at one existing path. */
  static Optional<FlinkSource> of(BlockConfig input, List<String> fields, Script script) {
    TextConfig text = input.mapping().text();
    Format format = input.mapping().format();
    if (!text.encoding().equals("UTF-8")) {
      return Optional.empty();
    }
    if (input.source() instanceof SourceConfig.Kafka kafka) {
      String key = input.label() + ".kafka.properties";
      char separator = Objects.requireNonNullElse(text.separator(), ',');
      return withFormat(kafkaOptions(kafka, key, script), format, separator, text.columns());
    }
    var source = (SourceConfig.Files) input.source();
    List<Path> files = InputFiles.list(source);
    Path path = Path.of(source.patterns().get(0));
    if (source.patterns().size() > 1 || files.isEmpty() || !files.get(0).startsWith(path)) {
      return Optional.empty();
    }
    Map<String, String> options = new LinkedHashMap<>();
    options.put("connector", "filesystem");
    options.put("path", InputStorage.isInS3(path) ? InputStorage.nameOf(path) : "file://" + path);
    format = format == null ? FileKinds.formatOf(files.get(0)) : format;
    if (format != Format.CSV) {
      return withFormat(options, format, ',', List.of());
    }
    try (var rows = FileRows.open(files.get(0), format, input.mapping(), fields, new Slots())) {
      List<String> columns = Objects.requireNonNull(rows.columns());
      return withFormat(options, format, rows.layout().separator(), columns);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Optional<FlinkSource> withFormat(
      Map<String, String> options, @Nullable Format format, char separator, List<String> columns) {
    if (format == Format.JSON) {
      options.put("format", "json");
      options.put("json.ignore-parse-errors", "true");
      return Optional.of(new FlinkSource(options, null));
    }
    if (format == Format.CSV) {
      options.put("format", "csv");
      options.put("csv.field-delimiter", separator == '\t' ? "\\t" : String.valueOf(separator));
      options.put("csv.ignore-parse-errors", "true");
      return Optional.of(new FlinkSource(options, columns));
    }
    return Optional.empty();
  }

  private static Map<String, String> kafkaOptions(
      SourceConfig.Kafka kafka, String key, Script script) {
    Map<String, String> options = new LinkedHashMap<>();
    options.put("connector", "kafka");
    if (kafka.topicPattern() == null) {
      options.put("topic", String.join(";", kafka.topics()));
    } else {
      options.put("topic-pattern", kafka.topicPattern());
    }
    options.put("properties.bootstrap.servers", kafka.bootstrapServers());
    options.put("properties.isolation.level", "read_committed");
    Secrets.withhold(kafka.properties().values(), key, script)
        .forEach((name, value) -> options.put("properties." + name, value));
    if (kafka.startMillis() == SourceConfig.Kafka.EARLIEST) {
      options.put("scan.startup.mode", "earliest-offset");
    } else if (kafka.startMillis() == SourceConfig.Kafka.LATEST) {
      options.put("scan.startup.mode", "latest-offset");
    } else {
      options.put("scan.startup.mode", "timestamp");
      options.put("scan.startup.timestamp-millis", Long.toString(kafka.startMillis()));
    }
    return options;
  }
}
