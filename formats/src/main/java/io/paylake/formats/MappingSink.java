package io.paylake.formats;

import io.paylake.common.Input;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.formats.mapping.Mapper;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.Limits;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.RowSink.Change;
import io.paylake.ingest.Reading;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Supplier;

/** Makes one reading of each row that a format finds. */
abstract class MappingSink implements RowSink {
  private final Input input;
  private final Mapper mapper;

  MappingSink(Input input, Mapper mapper) {
    this.input = input;
    this.mapper = mapper;
  }

  abstract SourcePosition position();

  abstract RejectContext context();

  abstract void emit(Reading reading);

  @Override
  public void row(Change change, Supplier<byte[]> raw) {
    try {
      emit(mapper.map(change, position()));
    } catch (BadRecord fault) {
      reject(fault, raw.get());
    }
  }

  @Override
  public void skip() {
    emit(new Reading.Filtered(position(), Times.NONE));
  }

  @Override
  public void delete() {
    emit(
        mapper.ownsDelete() ? new Reading.Deleted() : new Reading.Filtered(position(), Times.NONE));
  }

  @Override
  public void reject(BadRecord fault, byte[] raw) {
    byte[] kept = raw.length > Limits.RECORD_BYTES ? Arrays.copyOf(raw, Limits.KEPT_BYTES) : raw;
    emit(
        new Reading.Rejected(
            new Reject(
                input,
                Config.spelling(fault.reason()),
                fault.field(),
                fault.detail(),
                ByteBuffer.wrap(kept),
                context().toBytes(),
                position(),
                null)));
  }
}
