package io.paylake.formats;

import io.paylake.common.Fact;
import io.paylake.common.FileState;
import io.paylake.common.answer.IdSample;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.formats.mapping.FileConventions;
import io.paylake.formats.row.RowSink.Change;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The source rows behind a sample of the orders, with all their fields. */
public final class OrderRows {

  /** An order's block and file, its time, and its row's values by field. */
  public record Placed(String source, long time, Map<String, String> values) {}

  private final Config config;

  private final IdSample<Placed> sample = new IdSample<>();

  public OrderRows(Config config) {
    this.config = config;
  }

  /** Reads a file's first rows. */
  public void read(BlockConfig block, Path path, long mostRows) {
    var file = new InputFile(config, block, path);
    var sink = new Sink(block, path.toString(), FileState.NONE, FileDecoder.conventionsOf(file));
    sink.read(file, mostRows);
  }

  /** Returns a reader of a block's messages. */
  public Consumer<KafkaMessage> messageReader(BlockConfig block) {
    return new Sink(block, "", null, FileConventions.unknown()).messageReader(block);
  }

  /** Returns the rows of each sampled id. */
  public List<List<Placed>> byId() {
    return sample.groups();
  }

  private final class Sink extends SamplingSink {
    private final String source;

    Sink(BlockConfig block, String path, @Nullable FileState file, FileConventions conventions) {
      super(config, block, conventions, file);
      this.source = block.id() + path;
      wantAllFields();
    }

    @Override
    void accept(Fact order, Change change) {
      if (sample.takes(order.orderId())) {
        sample.add(order.orderId(), new Placed(source, order.time(), values()));
      }
    }
  }
}
