package io.paylake.ingest.element;

import io.paylake.common.Fact;
import io.paylake.common.SourcePosition;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.FactCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Records of one shard, packed as {@link FactCodec} bytes, each with its source position. */
public final class ShardBatch implements SourceElement.ForShard {
  private final int shard;
  private final List<String> partitions;
  private final byte[] entries;

  private ShardBatch(int shard, List<String> partitions, byte[] entries) {
    this.shard = shard;
    this.partitions = partitions;
    this.entries = entries;
  }

  @Override
  public int shard() {
    return shard;
  }

  public Cursor cursor() {
    return new Cursor(this);
  }

  void write(ByteWriter out) {
    out.writeUnsigned(shard);
    out.writeAll(partitions, (partition, to) -> to.writeText(partition));
    out.writeBytes(entries);
  }

  static ShardBatch read(ByteReader in) {
    return new ShardBatch(in.readSize(), in.readAll(ByteReader::readText), in.readBytes());
  }

  /** Steps through a batch. A fact is unpacked only when asked for. */
  public static final class Cursor extends PackedFact {
    private final List<String> partitions;
    private int next;

    private Cursor(ShardBatch batch) {
      super(batch.entries, batch.entries.length);
      this.partitions = batch.partitions;
    }

    public boolean next() {
      in.seek(next);
      if (!in.hasMore()) {
        return false;
      }
      int factLength = in.readSize();
      int positionLength = in.readSize();
      next = in.position() + factLength + positionLength;
      enter(factLength);
      return true;
    }

    public SourcePosition position() {
      seekPastFact();
      return new SourcePosition(partitions.get(in.readSize()), in.readSigned(), in.readOptional());
    }
  }

  /** Sorts facts into one batch for each shard. */
  public static final class Builder {
    private final ByteWriter[] shards = new ByteWriter[Shards.COUNT];
    private final ByteWriter scratch = new ByteWriter();
    private final List<String> partitions = new ArrayList<>();

    public Builder() {
      for (int shard = 0; shard < shards.length; shard++) {
        shards[shard] = new ByteWriter();
      }
    }

    public void add(Fact fact, SourcePosition position) {
      // Records come in runs from one partition, so comparing with the last is enough.
      if (partitions.isEmpty()
          || !partitions.get(partitions.size() - 1).equals(position.partition())) {
        partitions.add(position.partition());
      }
      scratch.clear();
      FactCodec.INSTANCE.write(fact, scratch);
      int factLength = scratch.size();
      scratch.writeUnsigned(partitions.size() - 1L);
      scratch.writeSigned(position.offset());
      scratch.writeOptional(position.sourceTime());

      var packed = new ByteReader(scratch.buffer(), factLength);
      packed.readUnsigned();
      ByteWriter shard = shards[Shards.of(Shards.hashOrderId(packed))];
      shard.writeUnsigned(factLength);
      shard.writeUnsigned(scratch.size() - factLength);
      shard.append(scratch.buffer(), 0, scratch.size());
    }

    /** Hands over the batches that are not empty, and starts anew. */
    public void flush(Consumer<? super ShardBatch> out) {
      if (partitions.isEmpty()) {
        return;
      }
      List<String> names = List.copyOf(partitions);
      partitions.clear();
      for (int shard = 0; shard < shards.length; shard++) {
        if (shards[shard].size() > 0) {
          out.accept(new ShardBatch(shard, names, shards[shard].toByteArray()));
          shards[shard].clear();
        }
      }
    }
  }
}
