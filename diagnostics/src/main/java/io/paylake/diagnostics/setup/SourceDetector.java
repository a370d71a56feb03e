package io.paylake.diagnostics.setup;

import static io.paylake.diagnostics.setup.InitOptions.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.Format;
import io.paylake.common.config.SchemaSource;
import io.paylake.common.config.SourceConfig;
import io.paylake.formats.KafkaMessage;
import io.paylake.formats.SourceRows;
import io.paylake.formats.file.ByteOrderMark;
import io.paylake.formats.file.FileKinds;
import io.paylake.formats.file.WorkbookFile;
import io.paylake.formats.mapping.ValueShapes;
import io.paylake.formats.message.ConfluentFrame;
import io.paylake.formats.message.CsvCells;
import io.paylake.formats.message.ProtoFiles;
import io.paylake.formats.message.SchemaRegistry;
import io.paylake.ingest.kafka.TopicSampler;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * Works out how each source is to be read, by trying settings on its first rows or newest messages.
 */
final class SourceDetector {
  private static final int MESSAGES = 2_000;

  /** Where a topic holds every table, most of its messages are of other ones. */
  private static final int MESSAGES_OF_BOTH = 20_000;

  private static final int MOST_LISTS_TRIED = 5;

  private final InitOptions options;
  private final List<String> sources;
  private final Map<String, List<KafkaMessage>> samples = new HashMap<>();

  SourceDetector(InitOptions options, String orders, List<String> payments) {
    this.options = options;
    this.sources = Stream.concat(Stream.of(orders), payments.stream()).toList();
    if (options.schemaFiles().size() > 1 && options.schemaFiles().size() != sources.size()) {
      throw new ConfigException(
          "Give --schema-file once for all topics, or once for each of them.");
    }
  }

  DetectedSource ofOrders() {
    return new Attempt(Input.ORDERS, 0).detect();
  }

  DetectedSource ofPayments(int index) {
    return new Attempt(Input.PAYMENTS, index + 1).detect();
  }

  /** The tries at one source. */
  private final class Attempt {
    private final Input input;
    private final int position;
    private final String source;
    private final BlockConfig block;
    private final @Nullable Path file;

    Attempt(Input input, int position) {
      this.input = input;
      this.position = position;
      this.source = sources.get(position);
      this.block = options.trial(source, List.of()).firstBlock(Input.ORDERS);
      this.file =
          block.source() instanceof SourceConfig.Files files
              ? DecodedSample.existingFiles(block, files).get(0)
              : null;
    }

    DetectedSource detect() {
      DetectedSource look = file == null ? topic() : file(file);
      if (look.rows().rows().isEmpty()) {
        throw new PaylakeException(
            source
                + " has no rows to learn from. "
                + requireNonNullElse(look.rows().firstFault(), "Try again when it has some."));
      }
      return look;
    }

    private DetectedSource as(@Nullable Format format, List<String> more) {
      List<String> lines = new ArrayList<>();
      if (format != null) {
        lines.add("format: " + Config.spelling(format));
      }
      if (options.encoding() != null && (format == null || format.isText())) {
        lines.add("encoding: " + quote(options.encoding()));
      }
      lines.addAll(more);
      Config config = options.trial(source, lines);
      boolean changeLog = format != null && format.isChangeLog();
      return file != null
          ? new DetectedSource(lines, readFile(config, file), changeLog, Map.of())
          : new DetectedSource(
              lines,
              SourceRows.ofMessages(config, config.firstBlock(Input.ORDERS), messages()),
              changeLog,
              changeLog ? PrimaryKeys.in(messages()) : Map.of());
    }

    private DetectedSource file(Path path) {
      Format named = FileKinds.formatOf(path);
      if (named == null) {
        DetectedSource json = json(Format.JSON);
        return json.rows().rows().isEmpty() ? table(Format.CSV, List.of()) : json;
      }
      return switch (named) {
        case JSON -> json(null);
        case CSV -> table(null, List.of());
        case WORKBOOK -> workbook(path);
        default -> as(null, List.of());
      };
    }

    /**
     * A list holds the records if its items look more like records than the message does, or are an
     * order's payments.
     */
    private DetectedSource json(@Nullable Format stated) {
      DetectedSource plain = as(stated, List.of());
      Format changeLog = plain.changeLog();
      if (changeLog != null) {
        return as(changeLog, List.of());
      }
      Optional<DetectedSource> ofPayments =
          plain.rows().lists().stream()
              .filter(
                  list ->
                      input == Input.PAYMENTS
                          && source.equals(sources.get(0))
                          && Names.matches(list, "(payment|transaction|charge)s$"))
              .map(list -> as(stated, List.of("records: " + quote(list))))
              .filter(DetectedSource::hasTimes)
              .findFirst();
      if (ofPayments.isPresent()) {
        return ofPayments.get();
      }
      Stream<DetectedSource> listed =
          plain.recordLikeness() == 3
              ? Stream.empty()
              : plain.rows().lists().stream()
                  .limit(MOST_LISTS_TRIED)
                  .map(list -> as(stated, List.of("records: " + quote(list))))
                  .filter(DetectedSource::hasTimes);
      return Stream.concat(Stream.of(plain), listed)
          .max(Comparator.comparingLong(DetectedSource::recordLikeness))
          .orElseThrow();
    }

    /** A header never holds a time, so a table whose first row does has none. */
    private DetectedSource table(@Nullable Format stated, List<String> more) {
      DetectedSource look = as(stated, more);
      var shapes = new ValueShapes();
      List<String> header = look.rows().header();
      boolean headless =
          header.stream().anyMatch(name -> !shapes.isPlaceholder(name) && shapes.isTime(name));
      return headless
          ? as(stated, Stream.concat(more.stream(), columns(header.size()).stream()).toList())
          : look;
    }

    private DetectedSource workbook(Path path) {
      List<String> sheets = WorkbookFile.sheetsOf(path);
      Function<String, DetectedSource> read =
          sheet -> table(null, sheets.size() == 1 ? List.of() : List.of("sheet: " + quote(sheet)));
      String named = options.tables().get(input);
      List<String> fitting =
          named != null
              ? List.of(named)
              : sheets.size() == 1
                  ? sheets
                  : sheets.stream().filter(sheet -> read.apply(sheet).hasTimes()).toList();
      return read.apply(
          onlyOneOf(fitting)
              .orElseThrow(
                  () ->
                      new ConfigException(
                          "%s has the sheets %s. Say which holds the %s, with --%3$s-table."
                              .formatted(path, InitOptions.list(sheets), input.label()))));
    }

    /** Returns the only name, or the only one that speaks of this input. */
    private Optional<String> onlyOneOf(List<String> names) {
      List<String> fitting =
          names.size() == 1
              ? names
              : names.stream()
                  .filter(
                      name -> TableChoice.fits(name.substring(name.lastIndexOf('.') + 1), input))
                  .toList();
      return fitting.stream().filter(name -> fitting.size() == 1).findFirst();
    }

    private List<KafkaMessage> messages() {
      boolean ofBoth = sources.lastIndexOf(source) > 0 && sources.indexOf(source) == 0;
      return samples.computeIfAbsent(
          source,
          name ->
              new TopicSampler((SourceConfig.Kafka) block.source(), block.label())
                  .take(ofBoth ? MESSAGES_OF_BOTH : MESSAGES));
    }

    private DetectedSource topic() {
      KafkaMessage newest = typicalMessage();
      DetectedSource json = json(Format.JSON);
      if (newest == null || !json.rows().rows().isEmpty()) {
        return json;
      }
      byte[] value = requireNonNull(newest.value());
      byte[] frame = requireNonNullElse(newest.frame(), value);
      if (!options.schemaFiles().isEmpty()) {
        return withSchemaFile(
            options.schemaFiles().get(Math.min(position, options.schemaFiles().size() - 1)),
            ConfluentFrame.lengthIn(value) > 0);
      }
      if (ConfluentFrame.lengthIn(frame) > 0) {
        return withRegistry(frame);
      }
      if (options.encoding() == null
          && IntStream.range(0, value.length).anyMatch(at -> value[at] >= 0 && value[at] < '\t')) {
        throw new ConfigException(
            source + " holds binary messages. For Avro or Protobuf, add --schema-file FILE.");
      }
      return value[0] == '{' ? json : csv(value).orElse(json);
    }

    /**
     * Returns the newest of the messages that start as most do, since a few may name a schema that
     * is gone.
     */
    private @Nullable KafkaMessage typicalMessage() {
      return messages().stream()
          .filter(message -> ArrayUtils.isNotEmpty(message.value()))
          .collect(
              Collectors.groupingBy(
                  message -> {
                    byte[] start = requireNonNullElse(message.frame(), message.value());
                    return ByteBuffer.wrap(start, 0, ConfluentFrame.lengthIn(start));
                  }))
          .values()
          .stream()
          .max(Comparator.comparingInt(List::size))
          .map(alike -> alike.get(alike.size() - 1))
          .orElse(null);
    }

    private DetectedSource withRegistry(byte[] frame) {
      String url = options.registry();
      if (url == null) {
        throw new ConfigException(
            source + " holds Avro or Protobuf in Confluent's format. Add --schema-registry URL.");
      }
      List<String> line = List.of("schema-registry: " + quote(url));
      var registry = (SchemaSource.Registry) schemaOf(Format.AVRO, line);
      return new SchemaRegistry(registry).typeOf(frame, source).equals("PROTOBUF")
          ? as(Format.PROTOBUF, line)
          : avro(line);
    }

    private DetectedSource withSchemaFile(Path schema, boolean framed) {
      List<String> lines = new ArrayList<>(List.of("schema-file: " + options.spell(schema)));
      if (schema.toString().matches("(?i).*\\.(avsc|json)")) {
        return avro(lines);
      }
      List<String> types =
          ProtoFiles.messagesIn((SchemaSource.SchemaFile) schemaOf(Format.PROTOBUF, lines));
      String named = options.tables().get(input);
      Optional<String> type = Optional.ofNullable(named).or(() -> onlyOneOf(types));
      if (type.isEmpty() && !framed) {
        throw new ConfigException(
            "%s has the messages %s. Say which is one of the %s, with --%3$s-table."
                .formatted(schema, InitOptions.list(types), input.label()));
      }
      type.filter(name -> named != null || types.size() > 1)
          .ifPresent(name -> lines.add("message-type: " + quote(name)));
      return as(Format.PROTOBUF, lines);
    }

    private SchemaSource schemaOf(Format format, List<String> lines) {
      List<String> all =
          Stream.concat(Stream.of("format: " + Config.spelling(format)), lines.stream()).toList();
      return requireNonNull(options.trial(source, all).firstBlock(Input.ORDERS).mapping().schema());
    }

    private DetectedSource avro(List<String> lines) {
      DetectedSource plain = as(Format.AVRO, lines);
      return plain.changeLog() == Format.DEBEZIUM_JSON ? as(Format.DEBEZIUM_AVRO, lines) : plain;
    }

    private Optional<DetectedSource> csv(byte[] message) {
      return CsvCells.USUAL_SEPARATORS.stream()
          .filter(separator -> CsvCells.textsOf(message, separator).size() > 1)
          .findFirst()
          .map(
              separator ->
                  as(
                      Format.CSV,
                      Stream.concat(
                              columns(CsvCells.textsOf(message, separator).size()).stream(),
                              Stream.of("separator: " + quote(String.valueOf(separator))))
                          .toList()));
    }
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
}
