package io.paylake.formats;

import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.file.FileRows;
import io.paylake.formats.file.JsonLists;
import io.paylake.formats.mapping.NamedField;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.RowSink.Change;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a source's rows hold, before any mapping: all their fields, and the first rows' values. */
public final class SourceRows {
  private static final int KEPT_ROWS = 2_000;

  /** Where rows are of several kinds, fewer than this may all be of a kind that is not wanted. */
  private static final int CONVINCING_ROWS = 100;

  /** The fields in which change logs name a row's table. */
  public static final List<String> TABLE =
      List.of("$envelope.source.table", "$envelope.source.collection", "$envelope.table");

  /** Those, and the ones that name its database or schema. */
  static final List<String> ORIGIN =
      Stream.concat(
              TABLE.stream(),
              Stream.of("$envelope.source.db", "$envelope.source.schema", "$envelope.database"))
          .toList();

  private final Config config;
  private final BlockConfig block;
  private final List<NamedField> named;
  private final Slots slots = new Slots();
  private final Set<String> fields = new LinkedHashSet<>();
  private final Set<String> nested = new LinkedHashSet<>();
  private final Set<String> metaFields = new LinkedHashSet<>();
  private @Nullable String missingList;
  private final List<Map<String, String>> rows = new ArrayList<>();
  private final Map<String, Integer> rowsByTable = new HashMap<>();
  private final RowSink sink = new Sink();
  private @Nullable String firstFault;
  private List<String> header = List.of();

  private SourceRows(Config config, BlockConfig block, List<NamedField> named) {
    this.config = config;
    this.block = block;
    this.named = named;
    named.forEach(field -> slots.want(field.path()));
    slots.current().wantAll();
    if (block.mapping().isChangeLog()) {
      ORIGIN.forEach(slots::want);
    }
  }

  /** A mapping that reaches into a wrapper or names a key's field changes how a row is read. */
  private static List<NamedField> namedBy(Config config, BlockConfig block) {
    return Stream.concat(
            NamedField.of(config, block).stream().filter(field -> field.path().contains(".")),
            NamedField.besideTheRow(block).stream())
        .toList();
  }

  private void wantEnvelopeOfRecords() {
    if (block.mapping().records() != null) {
      slots.meta().wantAll();
    }
  }

  /** Reads a file's first rows. Of the input's mapping, only the format's settings matter. */
  public static SourceRows ofFile(Config config, BlockConfig block, Path path) {
    SourceRows source = new SourceRows(config, block, namedBy(config, block));
    source.read(
        new InputFile(config, block, path),
        () ->
            source.rowsByTable.values().stream().mapToInt(rows -> rows).sum()
                >= KEPT_ROWS * Math.max(1, source.rowsByTable.size()));
    return source;
  }

  public static SourceRows ofMessages(
      Config config, BlockConfig block, List<KafkaMessage> messages) {
    SourceRows source = new SourceRows(config, block, namedBy(config, block));
    MappingConfig mapping = block.mapping();

    MessageRows reader = new MessageRows(mapping, MessageRows.layoutOf(mapping), source.slots);
    source.wantEnvelopeOfRecords();
    for (KafkaMessage message : messages) {
      reader.read(message.key(), message.valueFor(mapping), message.position(), source.sink);
    }
    return source;
  }

  /** Reads a file that declares no columns until each named field has been in some row. */
  static void requireNamedFields(InputFile file) {
    SourceRows source =
        new SourceRows(file.config(), file.block(), NamedField.of(file.config(), file.block()));
    List<String> paths = source.named.stream().map(NamedField::path).toList();
    source.read(file, () -> source.fields.containsAll(paths));
    boolean mixed =
        file.config().sharesSource(file.block()) || !file.block().mapping().where().isEmpty();
    source.require(source.named, file.path().toString(), mixed ? CONVINCING_ROWS : 1);
  }

  private void read(InputFile file, BooleanSupplier enough) {
    try (FileRows opened = file.open(slots)) {
      wantEnvelopeOfRecords();
      List<String> columns = opened.columns();
      header = opened.cells() == null || columns == null ? List.of() : columns;
      boolean more = true;
      while (more && !enough.getAsBoolean()) {
        more = opened.advance(sink);
      }
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  /**
   * Throws if no row has a field that the configuration names.
   *
   * @throws ConfigException that lists the fields that the rows do have
   */
  public void requireNamedFields(String source) {
    Stream<NamedField> inRow =
        header.isEmpty() ? NamedField.of(config, block).stream() : Stream.empty();
    List<NamedField> wanted =
        Stream.concat(inRow, NamedField.besideTheRow(block).stream()).toList();
    require(
        wanted,
        source,
        config.sharesSource(block) && block.mapping().where().isEmpty() ? CONVINCING_ROWS : 1);
  }

  private void require(List<NamedField> wanted, String source, int leastRows) {
    if (rows.isEmpty() && missingList != null && leastRows == 1) {
      throw new ConfigException(source + ": " + missingList);
    }
    boolean noneFound = wanted.stream().noneMatch(field -> fields.contains(field.path()));
    for (NamedField field : wanted) {
      Set<String> present = Slots.isMeta(field.path()) ? metaFields : fields;
      Optional<String> list =
          lists().stream()
              .filter(
                  path ->
                      field.path().startsWith(path + ".")
                          || (noneFound && !Slots.isMeta(field.path())))
              .filter(path -> block.mapping().records() == null && !block.mapping().isChangeLog())
              .findFirst();
      // One object around a list is no sample of rows, however few those are.
      if (!present.contains(field.path())
          && (rows.size() >= leastRows || (rows.size() == 1 && noneFound && list.isPresent()))) {
        ConfigException missing = field.missing(config, source, present);
        throw list.map(
                path ->
                    new ConfigException(
                        "%s If the list \"%s\" holds the records, set %s.records: %2$s, and name the fields of its items."
                            .formatted(missing.getMessage(), path, block.label())))
            .orElse(missing);
      }
    }
  }

  /**
   * Returns the fields that may be lists of records: those that are not one value, and in which no
   * field was found.
   */
  public List<String> lists() {
    return nested.stream()
        .filter(path -> fields.stream().noneMatch(field -> field.startsWith(path + ".")))
        .toList();
  }

  /** Returns the dotted paths of all fields, objects among them, in the order of first sight. */
  public List<String> fields() {
    Stream<String> envelope =
        block.mapping().records() == null ? Stream.empty() : metaFields.stream();
    return Stream.concat(fields.stream(), envelope).toList();
  }

  /** Returns the cells of the line that was taken for a table's header. */
  public List<String> header() {
    return header;
  }

  /** Returns each table's first rows, each with the fields that have a value. */
  public List<Map<String, String>> rows() {
    return rows;
  }

  /** Returns why the first record that the format could not read was rejected. */
  public @Nullable String firstFault() {
    return firstFault;
  }

  /** Returns the fields of a row that have a value, and those that say where it is from. */
  static Map<String, String> valuesIn(Slots slots, MappingConfig mapping) {
    Map<String, String> row = new LinkedHashMap<>();
    Stream<Value> beside =
        slots.meta().values().stream()
            .filter(value -> mapping.records() != null || ORIGIN.contains(value.path()));
    Stream.concat(slots.current().values().stream(), beside)
        .filter(value -> !value.isEmpty())
        .forEach(value -> row.put(value.path(), value.readable()));
    return row;
  }

  private final class Sink implements RowSink {
    @Override
    public void row(Change change, Supplier<byte[]> raw) {

      for (Value value : slots.current().values()) {
        if (value.kind() != Value.Kind.ABSENT) {
          fields.add(value.path());
        }
        if (value.kind() == Value.Kind.NESTED) {
          nested.add(value.path());
        }
      }
      slots.meta().values().stream()
          .filter(value -> value.kind() != Value.Kind.ABSENT)
          .forEach(value -> metaFields.add(value.path()));
      String table = "";
      for (String path : TABLE) {
        table += Objects.toString(slots.meta().find(path), "");
      }
      if (rowsByTable.merge(table, 1, Integer::sum) <= KEPT_ROWS) {
        rows.add(valuesIn(slots, block.mapping()));
      }
    }

    @Override
    public void skip() {}

    @Override
    public void reject(BadRecord fault, byte[] raw) {
      firstFault = firstFault == null ? fault.detail() : firstFault;
      if (fault.reason() == BadRecord.Reason.MISSING_FIELD) {
        missingList = fault.detail();
      } else if (fault.reason() == BadRecord.Reason.TOO_LARGE) {
        JsonLists.firstIn(raw).ifPresent(nested::add);
      }
    }
  }
}
