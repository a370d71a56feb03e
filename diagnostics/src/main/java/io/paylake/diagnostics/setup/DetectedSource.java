package io.paylake.diagnostics.setup;

import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.Format;
import io.paylake.common.config.SourceConfig;
import io.paylake.formats.KafkaMessage;
import io.paylake.formats.SourceRows;
import io.paylake.formats.file.ByteOrderMark;
import io.paylake.formats.file.FileKinds;
import io.paylake.formats.mapping.ValueShapes;
import io.paylake.formats.message.CsvCells;
import io.paylake.ingest.kafka.TopicSampler;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A source's format, found from its name and contents, and a sample of its rows.
 *
 * @param formatLines the settings that it takes to read the source
 * @param primaryKeys by table, where a change log on Kafka names them
 */
record DetectedSource(
    List<String> formatLines,
    SourceRows rows,
    boolean isChangeLog,
    Map<String, List<String>> primaryKeys) {
  private static final int MESSAGES = 1_000;

  /** Where a topic holds every table, most of its messages are of other ones. */
  private static final int MESSAGES_OF_BOTH = 20_000;

  static DetectedSource at(InitOptions options, String source, boolean holdsBoth) {
    BlockConfig block = options.trial(source, List.of()).firstBlock(Input.ORDERS);
    SourceConfig where = block.source();
    DetectedSource look =
        where instanceof SourceConfig.Kafka kafka
            ? new Topic(
                    options,
                    source,
                    new TopicSampler(kafka, block.label())
                        .take(holdsBoth ? MESSAGES_OF_BOTH : MESSAGES))
                .look()
            : atFile(
                options,
                source,
                DecodedSample.existingFiles(block, (SourceConfig.Files) where).get(0));
    if (look.rows.rows().isEmpty()) {
      String fault = look.rows.firstFault();
      throw new PaylakeException(
          source
              + " has no rows to learn from. "
              + (fault == null ? "Try again when it has some." : fault));
    }
    return look;
  }

  private static DetectedSource read(
      InitOptions options,
      String source,
      @Nullable Format format,
      List<String> more,
      Function<Config, SourceRows> reader) {
    List<String> lines = new ArrayList<>();
    if (format != null) {
      lines.add("format: " + Config.spelling(format));
    }
    if (options.encoding() != null && (format == null || format.isText())) {
      lines.add("encoding: " + InitOptions.quote(options.encoding()));
    }
    lines.addAll(more);
    return new DetectedSource(
        lines,
        reader.apply(options.trial(source, lines)),
        format != null && format.isChangeLog(),
        Map.of());
  }

  private static DetectedSource atFile(InitOptions options, String source, Path file) {
    Function<Config, SourceRows> reader = config -> readFile(config, file);
    Format named = FileKinds.formatOf(file);
    Format stated = named == null ? Format.JSON : null;
    DetectedSource look = read(options, source, stated, List.of(), reader);
    if (named == null && look.rows.rows().isEmpty()) {
      stated = Format.CSV;
      look = read(options, source, stated, List.of(), reader);
    }
    List<String> fields = look.rows.fields();
    if (named == Format.CSV || stated == Format.CSV) {
      // A header never holds a time, so the file has none.
      ValueShapes shapes = new ValueShapes();
      List<String> header = look.rows.header();
      boolean headless =
          header.stream().anyMatch(name -> !shapes.isPlaceholder(name) && shapes.isTime(name));
      return headless ? read(options, source, stated, columns(header.size()), reader) : look;
    }
    Format changeLog = named == Format.AVRO || named == Format.PARQUET ? null : changeLogOf(fields);
    return changeLog == null ? look : read(options, source, changeLog, List.of(), reader);
  }

  private static SourceRows readFile(Config config, Path file) {
    try {
      return SourceRows.ofFile(config, config.firstBlock(Input.ORDERS), file);
    } catch (ConfigException e) {
      if (e.getCause() instanceof CharacterCodingException) {
        throw new ConfigException(
            "%s is not %s text. Give the encoding that it was saved in, as in --encoding %s."
                .formatted(
                    file,
                    config.firstBlock(Input.ORDERS).mapping().text().encoding(),
                    ByteOrderMark.isUtf16(file) ? "UTF-16" : "GBK"));
      }
      throw e;
    }
  }

  private static List<String> columns(int count) {
    return List.of(
        "# There is no header. These names may be changed, here and below.",
        IntStream.rangeClosed(1, count)
            .mapToObj(i -> "column" + i)
            .collect(Collectors.joining(", ", "columns: [", "]")));
  }

  private static @Nullable Format changeLogOf(List<String> fields) {
    if (fields.containsAll(List.of("op", "after"))
        || fields.containsAll(List.of("payload.op", "payload.after"))) {
      return Format.DEBEZIUM_JSON;
    }
    if (fields.containsAll(List.of("isDdl", "type", "data"))) {
      return Format.CANAL_JSON;
    }
    return fields.containsAll(List.of("database", "table", "type", "data"))
        ? Format.MAXWELL_JSON
        : null;
  }

  private record Topic(InitOptions options, String name, List<KafkaMessage> messages) {

    DetectedSource look() {
      byte[] newest =
          messages.stream()
              .map(KafkaMessage::value)
              .filter(Objects::nonNull)
              .filter(value -> value.length > 0)
              .reduce((older, newer) -> newer)
              .orElse(new byte[] {'{'});
      if (newest[0] == 0) {
        return avro();
      }
      DetectedSource json = as(Format.JSON, List.of());
      Format changeLog = changeLogOf(json.rows.fields());
      if (changeLog != null) {
        DetectedSource changes = as(changeLog, List.of());
        return new DetectedSource(
            changes.formatLines, changes.rows, true, PrimaryKeys.in(messages));
      }
      return json.rows.rows().isEmpty() && newest[0] != '{' ? csv(newest, json) : json;
    }

    private DetectedSource as(Format format, List<String> more) {
      return read(
          options,
          name,
          format,
          more,
          config -> SourceRows.ofMessages(config, config.firstBlock(Input.ORDERS), messages));
    }

    private DetectedSource avro() {
      String registry = options.registry();
      if (registry == null) {
        throw new ConfigException(
            name + " looks like Confluent's Avro. Add --schema-registry URL.");
      }
      List<String> line = List.of("schema-registry: " + InitOptions.quote(registry));
      DetectedSource plain = as(Format.AVRO, line);
      return changeLogOf(plain.rows.fields()) == Format.DEBEZIUM_JSON
          ? as(Format.DEBEZIUM_AVRO, line)
          : plain;
    }

    private DetectedSource csv(byte[] message, DetectedSource otherwise) {
      for (char separator : CsvCells.USUAL_SEPARATORS) {
        int count = CsvCells.textsOf(message, separator).size();
        if (count > 1) {
          List<String> lines = new ArrayList<>(columns(count));
          lines.add("separator: " + InitOptions.quote(String.valueOf(separator)));
          return as(Format.CSV, lines);
        }
      }
      return otherwise;
    }
  }
}
