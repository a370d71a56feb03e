package io.paylake.formats;

import io.paylake.common.FileState;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.MappingConfig;
import io.paylake.common.config.SourceConfig;
import io.paylake.formats.file.InputStorage;
import io.paylake.formats.file.RawLayout;
import io.paylake.formats.row.BadRecord.Reason;
import io.paylake.ingest.Reading;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decodes stored rejects again, under a configuration that may have been put right since. */
public final class RejectDecoder {
  private record Kind(String block, RawLayout layout, @Nullable FileState file) {}

  private final Config config;
  private final Map<String, Set<String>> files = new HashMap<>();
  private final Map<Kind, MessageDecoder> decoders = new HashMap<>();

  private RejectDecoder(Config config) {
    this.config = config;
  }

  /** Returns a decoder for both inputs, for one thread. */
  public static RejectDecoder create(Config config) {
    return new RejectDecoder(config);
  }

  /**
   * Returns at least one reading, at the reject's position; more only for a message of several rows
   * that was rejected whole. A reject that keeps no whole record, such as a conflict, comes back as
   * it is.
   */
  public List<Reading> decode(Reject reject) {
    ByteBuffer raw = reject.raw();
    ByteBuffer stored = reject.context();
    SourcePosition position = reject.position();
    if (raw == null
        || position == null
        || reject.reason().equals(Config.spelling(Reason.TOO_LARGE))) {
      return List.of(new Reading.Rejected(reject));
    }
    List<BlockConfig> blocks = config.blocks(reject.input());
    RejectContext context =
        stored == null
            ? new RejectContext(0, MessageRows.layoutOf(blocks.get(0).mapping()), null, null)
            : RejectContext.of(bytes(stored));
    boolean fromFile = position.sourceTime() == Times.NONE;
    BlockConfig block = blockOf(position, fromFile, blocks, context.block());
    MappingConfig mapping = block.mapping();
    RawLayout layout = layoutNow(context.layout(), fromFile, mapping);
    if (layout.format().needsSchema() && mapping.schema() == null) {
      return List.of(new Reading.Rejected(reject));
    }
    List<Reading> readings = new ArrayList<>();
    decoders
        .computeIfAbsent(
            new Kind(block.id(), layout, context.file()),
            kind -> new MessageDecoder(config, block, kind.layout(), kind.file()))
        .decode(context.key(), bytes(raw), position, readings::add);
    return readings;
  }

  /** The cure may have been to give the source a block of its own, so its name counts first. */
  private BlockConfig blockOf(
      SourcePosition position, boolean fromFile, List<BlockConfig> blocks, int then) {
    BlockConfig former = blocks.get(then < blocks.size() ? then : 0);
    return Stream.concat(Stream.of(former), blocks.stream())
        .filter(
            block ->
                block.source() instanceof SourceConfig.Kafka kafka
                    ? !fromFile && kafka.subscribes(position.topic())
                    : fromFile && filesOf(block).contains(position.partition()))
        .findFirst()
        .orElse(former);
  }

  private Set<String> filesOf(BlockConfig block) {
    return files.computeIfAbsent(
        block.id(),
        id ->
            InputFiles.list((SourceConfig.Files) block.source()).stream()
                .map(InputStorage::nameOf)
                .collect(Collectors.toSet()));
  }

  /**
   * The format may be the setting that was wrong, unless it is meant for another kind of source.
   */
  private static RawLayout layoutNow(RawLayout then, boolean fromFile, MappingConfig mapping) {
    RawLayout stated = MessageRows.layoutOf(mapping);
    boolean settled =
        mapping.format() == null
            || fromFile == mapping.formatIsOfMessages()
            || !then.header().isEmpty()
            || (fromFile && !stated.format().isText());
    if (settled) {
      return then;
    }
    char separator = mapping.text().separator() == null ? then.separator() : stated.separator();
    return new RawLayout(stated.format(), then.utf8(), separator, List.of());
  }

  private static byte[] bytes(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }
}
