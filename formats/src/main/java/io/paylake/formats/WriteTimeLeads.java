package io.paylake.formats;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.SourcePosition;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.mapping.FileConventions;
import io.paylake.formats.mapping.LogCoordinates;
import io.paylake.formats.mapping.Mapper;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.RowSink.Change;
import io.paylake.formats.row.Slots;
import io.paylake.ingest.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Holds records' times against when they were written, which shows a wrong time zone. */
public final class WriteTimeLeads {

  private final Slots slots = new Slots();
  private final LogCoordinates log;
  private final Mapper mapper;
  private final List<Long> leads = new ArrayList<>();

  private WriteTimeLeads(Config config, BlockConfig block) {
    // A zone east of the right one puts fresh records in the future, and those are the evidence.
    mapper =
        new Mapper(config, block, slots, FileConventions.unknown(), null, () -> Long.MAX_VALUE / 2);
    log = new LogCoordinates(block.mapping().format(), slots);
  }

  /**
   * Returns by how many milliseconds each record's time is ahead of the database's commit, or else
   * of its Kafka timestamp.
   */
  public static List<Long> of(Config config, BlockConfig block, List<KafkaMessage> messages) {
    WriteTimeLeads offsets = new WriteTimeLeads(config, block);
    MappingConfig mapping = block.mapping();
    MessageRows reader = new MessageRows(mapping, MessageRows.layoutOf(mapping), offsets.slots);
    for (KafkaMessage message : messages) {
      SourcePosition position = message.position();
      reader.read(
          message.key(), message.value(), position.sourceTime(), offsets.new Sink(position));
    }
    return offsets.leads;
  }

  /** An update is written long after the time at which its order was placed. */
  private static boolean isOrderUpdate(Fact fact, RowSink.Change change) {
    return fact instanceof Order
        && (change == RowSink.Change.UPDATE || change == RowSink.Change.BLIND_UPDATE);
  }

  private final class Sink implements RowSink {
    private final SourcePosition position;

    Sink(SourcePosition position) {
      this.position = position;
    }

    @Override
    public void row(Change change, Supplier<byte[]> raw) {
      long written = log.committedAt(position);
      try {
        if (written > 0
            && mapper.map(change, position) instanceof Reading.Usable usable
            && !isOrderUpdate(usable.fact(), change)) {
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
