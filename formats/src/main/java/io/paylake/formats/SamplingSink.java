package io.paylake.formats;

import io.paylake.common.Fact;
import io.paylake.common.FileState;
import io.paylake.common.SourcePosition;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.file.FileRows;
import io.paylake.formats.mapping.FileConventions;
import io.paylake.formats.mapping.Mapper;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.RowSink.Change;
import io.paylake.formats.row.Slots;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Maps the rows of a sample, and passes over those that give no order or payment. */
abstract class SamplingSink implements RowSink {

  final Slots slots = new Slots();
  SourcePosition position = SourcePosition.UNKNOWN;
  private final Mapper mapper;
  private final MappingConfig mapping;

  SamplingSink(
      Config config, BlockConfig block, FileConventions conventions, @Nullable FileState file) {
    // A zone east of the right one puts fresh records in the future, and a sample must show those.
    mapper = new Mapper(config, block, slots, conventions, file, () -> Long.MAX_VALUE / 2);
    mapping = block.mapping();
  }

  /** Takes a record, whose row is still in the slots. */
  abstract void accept(Fact fact, Change change);

  final void wantAllFields() {
    slots.current().wantAll();
    SourceRows.ORIGIN.forEach(slots::want);
  }

  /** Returns the values of the row in the slots, by field. */
  final Map<String, String> values() {
    return SourceRows.valuesIn(slots, mapping);
  }

  /** Reads a file's first rows. */
  final void read(InputFile file, long mostRows) {
    try (FileRows rows = file.open(slots)) {
      boolean more = true;
      for (long left = mostRows; more && left > 0; left--) {
        more = rows.advance(this);
      }
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  /** Returns a reader of a block's messages. It fills the slots that have been asked for so far. */
  final Consumer<KafkaMessage> messageReader(BlockConfig block) {
    var rows = new MessageRows(block.mapping(), MessageRows.layoutOf(block.mapping()), slots);
    return message -> {
      position = message.position();
      rows.read(message.key(), message.valueFor(block.mapping()), position, this);
    };
  }

  @Override
  public final void row(Change change, Supplier<byte[]> raw) {
    try {
      Fact fact = mapper.map(change, position).fact();
      if (fact != null) {
        accept(fact, change);
      }
    } catch (BadRecord fault) {
      skip();
    }
  }

  @Override
  public final void skip() {}

  @Override
  public final void reject(BadRecord fault, byte[] raw) {}
}
