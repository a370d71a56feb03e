package io.paylake.formats;

import io.paylake.common.FileState;
import io.paylake.common.Input;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.FieldNames;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.formats.file.FileRows;
import io.paylake.formats.file.InputStorage;
import io.paylake.formats.mapping.FileConventions;
import io.paylake.formats.mapping.Mapper;
import io.paylake.formats.message.Cells;
import io.paylake.formats.row.RowSink.Change;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.Value;
import io.paylake.ingest.Reading;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one file. The same file always gives the same number of readings in the same order, so a
 * restore can skip by count. A fault of the whole file is thrown as a {@link
 * io.paylake.common.PaylakeException} that says what to do.
 */
public final class FileDecoder implements Closeable {
  private final InputFile file;
  private final FileState state;
  private final String name;
  private final Slots slots = new Slots();
  private final Sink sink;
  private final TableFooter footer;
  private final @Nullable LineItems lineItems;
  private final FileRows rows;
  private final Queue<Reading> ready = new ArrayDeque<>();

  private FileDecoder(InputFile file, FileState state, FileConventions conventions) {
    this.state = state;
    this.file = file;
    name = InputStorage.nameOf(file.path());

    sink =
        new Sink(
            file.block().input(),
            new Mapper(
                file.config(), file.block(), slots, conventions, state, System::currentTimeMillis));
    try {
      rows = file.open(slots);
    } catch (IOException e) {
      throw file.failure(e);
    }
    footer = new TableFooter(slotsOf(Role.ORDER_ID, Role.TIME), ready::add);
    lineItems =
        rows.cells() != null && file.block().input() == Input.ORDERS
            ? new LineItems(
                slotsOf(Role.ORDER_ID),
                slotsOf(Role.TIME),
                slotsOf(Role.AMOUNT),
                slotsOf(
                    Stream.concat(
                        namesOf(Role.USER_ID, Role.CHANGED),
                        Stream.of(file.block().mapping().where(), file.block().mapping().setback())
                            .flatMap(condition -> condition.keySet().stream()))))
            : null;
  }

  private List<Value> slotsOf(Role... roles) {
    return slotsOf(namesOf(roles));
  }

  private List<Value> slotsOf(Stream<String> names) {
    return names.flatMap(name -> FieldNames.fieldsOf(name).stream()).map(slots::want).toList();
  }

  private Stream<String> namesOf(Role... roles) {
    return Stream.of(roles).flatMap(role -> file.block().mapping().fields().fields(role).stream());
  }

  public static FileDecoder open(Config config, BlockConfig block, Path path, FileState state) {
    InputFile file = new InputFile(config, block, path);
    FileDecoder decoder = new FileDecoder(file, state, conventionsOf(file));
    try {
      FieldCheck.require(file, decoder.rows);
      return decoder;
    } catch (RuntimeException e) {
      decoder.close();
      throw e;
    }
  }

  static FileConventions conventionsOf(InputFile file) {
    return FileConventions.surveyedBy(() -> survey(file));
  }

  private static FileConventions survey(InputFile file) {
    FileConventions conventions = FileConventions.noting();
    try (FileDecoder decoder = new FileDecoder(file, FileState.NONE, conventions)) {
      Reading reading;
      do {
        reading = decoder.next();
      } while (reading != null);
    }
    return conventions;
  }

  /** Returns the next reading, or null at the end. */
  public @Nullable Reading next() {
    try {
      boolean more = true;
      while (more && ready.isEmpty()) {
        more = rows.advance(sink);
      }
      if (!more) {
        footer.endOfTable();
      }
      return ready.poll();
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  @Override
  public void close() {
    try {
      rows.close();
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  private final class Sink extends MappingSink {
    Sink(Input input, Mapper mapper) {
      super(input, mapper);
    }

    @Override
    SourcePosition position() {
      return new SourcePosition(name, rows.position(), Times.NONE);
    }

    @Override
    RejectContext context() {
      return new RejectContext(file.block().index(), rows.layout(), null, state);
    }

    @Override
    public void row(Change change, Supplier<byte[]> raw) {
      if (lineItems != null && lineItems.isItem()) {
        skip();
      } else {
        super.row(change, raw);
      }
    }

    @Override
    public void endOfTable() {
      footer.endOfTable();
    }

    @Override
    void emit(Reading reading) {
      Cells cells = rows.cells();
      if (cells == null) {
        ready.add(reading);
      } else {
        footer.accept(reading, cells);
      }
    }
  }
}
