package io.paylake.formats;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.formats.mapping.FileConventions;
import io.paylake.formats.mapping.LogCoordinates;
import io.paylake.formats.row.RowSink.Change;
import java.util.ArrayList;
import java.util.List;

/** Holds records' times against when they were written, which shows a wrong time zone. */
public final class WriteTimeLeads extends SamplingSink {

  private final LogCoordinates log;
  private final List<Long> leads = new ArrayList<>();

  private WriteTimeLeads(Config config, BlockConfig block) {
    super(config, block, FileConventions.unknown(), null);
    log = new LogCoordinates(block.mapping().format(), slots);
  }

  /**
   * Returns by how many milliseconds each record's time is ahead of the database's commit, or else
   * of its Kafka timestamp.
   */
  public static List<Long> of(Config config, BlockConfig block, List<KafkaMessage> messages) {
    var sample = new WriteTimeLeads(config, block);
    messages.forEach(sample.messageReader(block));
    return sample.leads;
  }

  /** A snapshot row, or an order's update, is written long after the time that it holds. */
  @Override
  void accept(Fact fact, Change change) {
    long written = log.committedAt(position);
    if (written > 0 && change != Change.SNAPSHOT && !(fact instanceof Order && change.isUpdate())) {
      leads.add(fact.time() - written);
    }
  }
}
