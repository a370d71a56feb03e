package io.paylake.formats;

import io.paylake.common.FileState;
import io.paylake.common.Input;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.file.RawLayout;
import io.paylake.formats.mapping.FileConventions;
import io.paylake.formats.mapping.Mapper;
import io.paylake.formats.row.Slots;
import io.paylake.ingest.Reading;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decodes one block's Kafka messages. It reuses its buffers, so each thread needs its own. */
public final class MessageDecoder {
  private final int block;
  private final MappingConfig mapping;
  private final @Nullable FileState file;
  private final Sink sink;
  private final MessageRows rows;

  private byte @Nullable [] key;
  private SourcePosition position = new SourcePosition("", 0, Times.NONE);
  private Consumer<Reading> out = reading -> {};

  /** Takes a file's state where the messages are rejected rows of that file. */
  MessageDecoder(Config config, BlockConfig block, RawLayout layout, @Nullable FileState file) {
    this.block = block.index();
    this.mapping = block.mapping();
    this.file = file;
    Slots slots = new Slots();
    sink =
        new Sink(
            block.input(),
            new Mapper(
                config, block, slots, FileConventions.unknown(), file, System::currentTimeMillis));
    rows = new MessageRows(block.mapping(), layout, slots);
  }

  public static MessageDecoder create(Config config, BlockConfig block) {
    return new MessageDecoder(config, block, MessageRows.layoutOf(block.mapping()), null);
  }

  /** Decodes a message as the other method does, with any schema that its headers name. */
  public void decode(KafkaMessage message, Consumer<Reading> out) {
    decode(message.key(), message.valueFor(mapping), message.position(), out);
  }

  /**
   * Gives at least one reading, whatever the bytes: one for each row of the message. A reject may
   * keep the value's array, which must not be changed afterwards.
   *
   * @throws io.paylake.common.PaylakeException before any reading, if the fault is not the
   *     message's, as when the schema registry is down. The message can be decoded again.
   */
  public void decode(
      byte @Nullable [] key,
      byte @Nullable [] value,
      SourcePosition position,
      Consumer<Reading> out) {
    this.key = key;
    this.position = position;
    this.out = out;
    rows.read(key, value, position, sink);
  }

  private final class Sink extends MappingSink {
    Sink(Input input, Mapper mapper) {
      super(input, mapper);
    }

    @Override
    SourcePosition position() {
      return position;
    }

    @Override
    RejectContext context() {
      return new RejectContext(block, rows.layout(), key, file);
    }

    @Override
    void emit(Reading reading) {
      out.accept(reading);
    }
  }
}
