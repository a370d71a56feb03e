package io.paylake.ingest.delivery;

import io.paylake.common.Input;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.common.codec.LateRecordCodec;
import io.paylake.common.codec.ProgressCodec;
import io.paylake.common.codec.RejectCodec;
import io.paylake.ingest.delivery.Delivery.Beat;
import io.paylake.ingest.delivery.Delivery.Receipt;
import io.paylake.ingest.flink.CodecType;
import io.paylake.ingest.time.Pulse;

/** A delivery on the wire. */
public final class DeliveryCodec implements Codec<Delivery> {
  public static final DeliveryCodec INSTANCE = new DeliveryCodec();
  public static final CodecType<Delivery> TYPE = new CodecType<>(Delivery.class, INSTANCE);

  private enum Kind {
    BATCH,
    BEAT,
    RECEIPT
  }

  @Override
  public void write(Delivery delivery, ByteWriter out) {
    if (delivery instanceof Batch batch) {
      out.writeEnum(Kind.BATCH);
      batch.write(out);
    } else if (delivery instanceof Beat beat) {
      out.writeEnum(Kind.BEAT);
      out.writeUnsigned(beat.shard());
      writePulse(beat.pulse(), out);
    } else {
      out.writeEnum(Kind.RECEIPT);
      writeReceipt((Receipt) delivery, out);
    }
  }

  @Override
  public Delivery read(ByteReader in) {
    return switch (in.readEnum(Kind.values())) {
      case BATCH -> Batch.read(in);
      case BEAT -> new Beat(in.readSize(), readPulse(in));
      case RECEIPT -> readReceipt(in);
    };
  }

  private static void writePulse(Pulse pulse, ByteWriter out) {
    Pulse.Sender sender = pulse.sender();
    out.writeEnum(sender.input());
    out.writeUnsigned(sender.reader());
    out.writeUnsigned(sender.readers());
    out.writeUnsigned(sender.partitions());
    out.writeUnsigned(sender.allPartitions());
    out.writeBoolean(pulse.holding());
    out.writeOptional(pulse.watermark());
    out.writeOptional(pulse.newestTime());
    pulse.arrivals().write(out);
    out.writeOptional(pulse.movedAt());
    out.writeOptional(pulse.confirmedAt());
    out.writeOptional(pulse.sentAt());
  }

  private static Pulse readPulse(ByteReader in) {
    return new Pulse(
        new Pulse.Sender(
            in.readEnum(Input.values()),
            in.readSize(),
            in.readSize(),
            in.readSize(),
            in.readSize()),
        in.readBoolean(),
        in.readOptional(),
        in.readOptional(),
        Pulse.Arrivals.read(in),
        in.readOptional(),
        in.readOptional(),
        in.readOptional());
  }

  private static void writeReceipt(Receipt receipt, ByteWriter out) {
    ProgressCodec.INSTANCE.write(receipt.progress(), out);
    out.writeAll(receipt.rejects(), RejectCodec.INSTANCE::write);
    out.writeAll(receipt.snapshotRows(), LateRecordCodec.INSTANCE::write);
    out.writeOptional(receipt.gapUntil());
  }

  private static Receipt readReceipt(ByteReader in) {
    return new Receipt(
        ProgressCodec.INSTANCE.read(in),
        in.readAll(RejectCodec.INSTANCE::read),
        in.readAll(LateRecordCodec.INSTANCE::read),
        in.readOptional());
  }
}
