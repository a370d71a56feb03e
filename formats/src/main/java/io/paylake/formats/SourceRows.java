package io.paylake.formats;

import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.file.FileRows;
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
  public static final List<String> TABLE = List.of("$envelope.source.table", "$envelope.table");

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

  /** Reads a file's first rows. Of the input's mapping, only the format's settings matter. */
  public static SourceRows ofFile(Config config, BlockConfig block, Path path) {
    SourceRows source = new SourceRows(config, block, List.of());
    source.read(
        new InputFile(config, block, path),
        () ->
            source.rowsByTable.values().stream().mapToInt(rows -> rows).sum()
                >= KEPT_ROWS * Math.max(1, source.rowsByTable.size()));
    return source;
  }

  public static SourceRows ofMessages(
      Config config, BlockConfig block, List<KafkaMessage> messages) {
    SourceRows source = new SourceRows(config, block, List.of());
    MappingConfig mapping = block.mapping();

    MessageRows reader = new MessageRows(mapping, MessageRows.layoutOf(mapping), source.slots);
    for (KafkaMessage message : messages) {
      reader.read(message.key(), message.value(), message.position().sourceTime(), source.sink);
    }
    return source;
  }

  /** Reads a file that declares no columns until each named field has been in some row. */
  static void requireNamedFields(InputFile file) {
    SourceRows source =
        new SourceRows(file.config(), file.block(), NamedField.of(file.config(), file.block()));
    List<String> paths = source.named.stream().map(NamedField::path).toList();
    source.read(file, () -> source.fields.containsAll(paths));
    source.requireNamedFields(file.path().toString());
  }

  private void read(InputFile file, BooleanSupplier enough) {
    try (FileRows opened = file.open(slots)) {
      header = opened.layout().header();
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
    List<NamedField> wanted = NamedField.of(config, block);
    if (wanted.stream().noneMatch(field -> fields.contains(field.path()))) {
      refuseWrappedList(source);
    }
    boolean mixed = config.sharesSource(block) || !block.mapping().where().isEmpty();
    if (rows.size() < (mixed ? CONVINCING_ROWS : 1)) {
      return;
    }
    for (NamedField field : wanted) {
      if (!fields.contains(field.path())) {
        throw field.missing(config, source, fields);
      }
    }
  }

  /**
   * Throws if the source is one object with a list in it, as an API's {@code {"data": [...]}} is.
   * It explains a source in which no wanted field was found.
   */
  public void refuseWrappedList(String source) {
    for (String path : rows.size() == 1 ? nested : Set.<String>of()) {
      if (fields.stream().noneMatch(field -> field.startsWith(path + "."))) {
        throw new ConfigException(
            ("%s is one object, and the list \"%s\" in it cannot be entered. If that holds the"
                    + " records, unwrap them first, as with jq -c '.%2$s[]'.")
                .formatted(source, path));
      }
    }
  }

  /** Returns the dotted paths of all fields, objects among them, in the order of first sight. */
  public List<String> fields() {
    return List.copyOf(fields);
  }

  /** Returns the cells of the line that was taken for a CSV file's header. */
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
  static Map<String, String> valuesIn(Slots slots) {
    Map<String, String> row = new LinkedHashMap<>();
    Stream.concat(slots.current().values().stream(), ORIGIN.stream().map(slots.meta()::find))
        .filter(value -> value != null && !value.isEmpty())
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
        if (rows.isEmpty() && value.kind() == Value.Kind.NESTED) {
          nested.add(value.path());
        }
      }
      String table = "";
      for (String path : TABLE) {
        table += Objects.toString(slots.meta().find(path), "");
      }
      if (rowsByTable.merge(table, 1, Integer::sum) <= KEPT_ROWS) {
        rows.add(valuesIn(slots));
      }
    }

    @Override
    public void skip() {}

    @Override
    public void reject(BadRecord fault, byte[] raw) {
      firstFault = firstFault == null ? fault.detail() : firstFault;
    }
  }
}
