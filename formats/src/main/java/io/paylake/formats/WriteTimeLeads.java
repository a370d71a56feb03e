package io.paylake.formats;

import io.paylake.common.Input;
import io.paylake.common.SourcePosition;
import io.paylake.common.config.Config;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.mapping.FileConventions;
import io.paylake.formats.mapping.Mapper;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.Value;
import io.paylake.ingest.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Holds records' times against when they were written, which shows a wrong time zone. */
public final class WriteTimeLeads {

  private final Slots slots = new Slots();
  private final Value committed = slots.envelope("source.ts_ms");
  private final Mapper mapper;
  private final List<Long> leads = new ArrayList<>();

  private WriteTimeLeads(Config config, Input input) {
    // A zone east of the right one puts fresh records in the future, and those are the evidence.
    mapper = new Mapper(config, input, slots, FileConventions.unknown(), () -> Long.MAX_VALUE / 2);
  }

  /**
   * Returns by how many milliseconds each record's time is ahead of the database's commit, or else
   * of its Kafka timestamp.
   */
  public static List<Long> of(Config config, Input input, List<KafkaMessage> messages) {
    WriteTimeLeads offsets = new WriteTimeLeads(config, input);
    MappingConfig mapping = config.input(input).mapping();
    MessageRows reader = new MessageRows(mapping, MessageRows.layoutOf(mapping), offsets.slots);
    for (KafkaMessage message : messages) {
      SourcePosition position = message.position();
      reader.read(
          message.key(), message.value(), position.sourceTime(), offsets.new Sink(position));
    }
    return offsets.leads;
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
