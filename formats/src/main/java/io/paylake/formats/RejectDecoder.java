package io.paylake.formats;

import io.paylake.common.Input;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.file.RawLayout;
import io.paylake.formats.row.BadRecord.Reason;
import io.paylake.ingest.Reading;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decodes stored rejects again, under a configuration that may have been put right since. */
public final class RejectDecoder {
  private record Kind(Input input, RawLayout layout) {}

  private final Config config;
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
    MappingConfig mapping = config.input(reject.input()).mapping();
    RejectContext context =
        stored == null
            ? new RejectContext(MessageRows.layoutOf(mapping), null)
            : RejectContext.of(bytes(stored));
    RawLayout layout = layoutNow(context.layout(), position.sourceTime() == Times.NONE, mapping);
    if (layout.format().isAvro() && mapping.avro() == null) {
      return List.of(new Reading.Rejected(reject));
    }
    List<Reading> readings = new ArrayList<>();
    decoders
        .computeIfAbsent(
            new Kind(reject.input(), layout),
            kind -> new MessageDecoder(config, kind.input(), kind.layout()))
        .decode(context.key(), bytes(raw), position, readings::add);
    return readings;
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
