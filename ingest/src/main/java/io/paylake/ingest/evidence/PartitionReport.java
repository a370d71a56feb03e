package io.paylake.ingest.evidence;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.util.List;

/**
 * What a reader says of one partition at an emit interval. Every shard gets it and few look at it,
 * so the arrivals stay packed.
 *
 * @param silent whether event time has stopped waiting for it
 * @param idleAfterMillis the shortest gap between its records that is a silence
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
public record PartitionReport(
    String name, boolean silent, long watermark, long idleAfterMillis, byte[] packedArrivals) {
  /**
   * Takes the records that have moved its time, or come behind it, since the last report, oldest
   * first.
   */
  public static PartitionReport of(
      String name, boolean silent, long watermark, long idleAfterMillis, List<Span> arrivals) {
    var out = new ByteWriter();
    Span.writeAll(arrivals, out);
    return new PartitionReport(name, silent, watermark, idleAfterMillis, out.toByteArray());
  }

  List<Span> arrivals() {
    return Span.readAll(new ByteReader(packedArrivals));
  }

  public void write(ByteWriter out) {
    out.writeText(name);
    out.writeBoolean(silent);
    out.writeOptional(watermark);
    out.writeUnsigned(idleAfterMillis);
    out.writeBytes(packedArrivals);
  }

  public static PartitionReport read(ByteReader in) {
    return new PartitionReport(
        in.readText(), in.readBoolean(), in.readOptional(), in.readUnsigned(), in.readBytes());
  }
}
