package io.paylake.ingest.source;

import io.paylake.common.codec.Codec;
import java.io.IOException;
import java.util.List;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Stores a source's state. To change its bytes, append a codec: the first reads version 1. */
record SourceStateSerializer<T>(List<Codec<T>> byVersion) implements SimpleVersionedSerializer<T> {
  @Override
  public int getVersion() {
    return byVersion.size();
  }

  @Override
  public byte[] serialize(T state) {
    return byVersion.get(getVersion() - 1).toBytes(state);
  }

  @Override
  public T deserialize(int version, byte[] bytes) throws IOException {
    if (version > getVersion()) {
      throw new IOException("A newer paylake saved these positions, in version " + version + ".");
    }
    return byVersion.get(version - 1).fromBytes(bytes);
  }
}
