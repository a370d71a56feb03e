package io.paylake.ingest.decode;

import io.paylake.common.Input;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.config.MappingConfig;
import io.paylake.ingest.Reading;
import io.paylake.ingest.decode.mapping.Mapper;
import io.paylake.ingest.decode.mapping.Spellings;
import io.paylake.ingest.decode.row.BadRecord;
import io.paylake.ingest.decode.row.RowSink;
import io.paylake.ingest.decode.row.Slots;
import io.paylake.ingest.decode.row.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Notices times read in the wrong zone, by holding them against when they were written. */
public final class ZoneOffsets {
  private static final long STEP = 30 * Times.MINUTE;
  private static final long TOLERANCE = 2 * Times.MINUTE;
  private static final long WIDEST = 14 * Times.HOUR;

  private final Slots slots = new Slots();
  private final Value committed = slots.envelope("source.ts_ms");
  private final Mapper mapper;
  private final List<Long> leads = new ArrayList<>();

  private ZoneOffsets(Config config, Input input) {
    // A zone east of the right one puts fresh records in the future, and those are the evidence.
    mapper = new Mapper(config, input, slots, Spellings.unknown(), () -> Long.MAX_VALUE / 2);
  }

  /**
   * Returns by how many milliseconds most records' times are ahead of the database's commit, or
   * else of their Kafka timestamps, if that could be a zone's offset. Otherwise returns zero.
   */
  public static long find(Config config, Input input, List<Message> messages) {
    ZoneOffsets offsets = new ZoneOffsets(config, input);
    MappingConfig mapping = config.input(input).mapping();
    MessageRows reader = new MessageRows(mapping, MessageRows.layoutOf(mapping), offsets.slots);
    for (Message message : messages) {
      SourcePosition position = message.position();
      reader.read(
          message.key(), message.value(), position.sourceTime(), offsets.new Sink(position));
    }
    return offsets.commonLead();
  }

  private long commonLead() {
    if (leads.isEmpty()) {
      return 0;
    }
    long median = leads.stream().sorted().toList().get(leads.size() / 2);
    long offset = Math.round((double) median / STEP) * STEP;
    long near = leads.stream().filter(lead -> Math.abs(lead - offset) <= TOLERANCE).count();
    return Math.abs(offset) <= WIDEST && 2 * near > leads.size() ? offset : 0;
  }

  private final class Sink implements RowSink {
    private final SourcePosition position;

    Sink(SourcePosition position) {
      this.position = position;
    }

    @Override
    public void row(Change change, Supplier<byte[]> raw) {
      long written = committed.wholeNumber() > 0 ? committed.wholeNumber() : position.sourceTime();
      try {
        if (written > 0 && mapper.map(change, position) instanceof Reading.Usable usable) {
          leads.add(usable.fact().time() - written);
        }
      } catch (BadRecord fault) {
        skip();
      }
    }

    @Override
    public void skip() {}

    @Override
    public void reject(BadRecord fault, byte[] raw) {}
  }
}
