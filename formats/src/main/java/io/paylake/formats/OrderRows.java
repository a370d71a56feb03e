package io.paylake.formats;

import io.paylake.common.Fact;
import io.paylake.common.FileState;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.answer.IdSample;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.formats.file.FileRows;
import io.paylake.formats.mapping.FileConventions;
import io.paylake.formats.mapping.Mapper;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.RowSink;
import io.paylake.formats.row.RowSink.Change;
import io.paylake.formats.row.Slots;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The source rows behind a sample of the orders, with all their fields. */
public final class OrderRows {

  /** An order as it was placed, and its row's values by field. */
  public record Placed(BlockConfig block, long time, Map<String, String> values) {}

  private final Config config;

  private final IdSample<Placed> sample = new IdSample<>();

  public OrderRows(Config config) {
    this.config = config;
  }

  /** Reads a file's first rows. */
  public void read(BlockConfig block, Path path, long mostRows) {
    var file = new InputFile(config, block, path);
    var sink = new Sink(block, FileState.NONE, FileDecoder.conventionsOf(file));
    try (FileRows rows = file.open(sink.slots)) {
      boolean more = true;
      while (more && sink.rows < mostRows) {
        more = rows.advance(sink);
      }
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  /** Returns a reader of a block's messages. */
  public Consumer<KafkaMessage> messageReader(BlockConfig block) {
    var sink = new Sink(block, null, FileConventions.unknown());
    var rows = new MessageRows(block.mapping(), MessageRows.layoutOf(block.mapping()), sink.slots);
    return message ->
        rows.read(message.key(), message.value(), message.position().sourceTime(), sink);
  }

  /** Returns the rows of each sampled id. */
  public List<List<Placed>> byId() {
    return sample.groups();
  }

  private final class Sink implements RowSink {
    final Slots slots = new Slots();
    final BlockConfig block;
    final Mapper mapper;
    long rows;

    Sink(BlockConfig block, @Nullable FileState file, FileConventions conventions) {
      this.block = block;
      mapper = new Mapper(config, block, slots, conventions, file, System::currentTimeMillis);
      slots.current().wantAll();
      SourceRows.ORIGIN.forEach(slots::want);
    }

    @Override
    public void row(Change change, Supplier<byte[]> raw) {
      try {
        Fact order = mapper.map(change, new SourcePosition("", ++rows, Times.NONE)).fact();
        boolean update = change == Change.UPDATE || change == Change.BLIND_UPDATE;
        if (order != null && !update && sample.takes(order.orderId())) {
          sample.add(order.orderId(), new Placed(block, order.time(), SourceRows.valuesIn(slots)));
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
