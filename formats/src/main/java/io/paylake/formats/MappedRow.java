package io.paylake.formats;

import io.paylake.common.Fact;
import io.paylake.common.FileState;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.formats.mapping.FileConventions;
import io.paylake.formats.row.RowSink.Change;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A sampled order or payment, with all the values of the row that it came from. */
public record MappedRow(Fact fact, Map<String, String> values) {
  /** Returns those among a file's first rows. */
  public static List<MappedRow> inFile(Config config, BlockConfig block, Path path, int mostRows) {
    var file = new InputFile(config, block, path);
    var sink = new Sink(config, block, FileDecoder.conventionsOf(file), FileState.NONE, mostRows);
    sink.read(file, mostRows);
    return sink.rows;
  }

  public static List<MappedRow> inMessages(
      Config config, BlockConfig block, List<KafkaMessage> messages) {
    var sink = new Sink(config, block, FileConventions.unknown(), null, 2 * messages.size());
    messages.forEach(sink.messageReader(block));
    return sink.rows;
  }

  private static final class Sink extends SamplingSink {
    final List<MappedRow> rows = new ArrayList<>();

    /** One message may list any number of rows. */
    private final int mostRows;

    Sink(
        Config config,
        BlockConfig block,
        FileConventions conventions,
        @Nullable FileState file,
        int mostRows) {
      super(config, block, conventions, file);
      this.mostRows = mostRows;
      wantAllFields();
    }

    @Override
    void accept(Fact fact, Change change) {
      if (rows.size() < mostRows) {
        rows.add(new MappedRow(fact, values()));
      }
    }
  }
}
