package io.paylake.common.codec;

import java.io.Serializable;

/** Writes and reads one type. State records a codec's class name and {@link #version()}. */
public interface Codec<T> extends Serializable {
  void write(T value, ByteWriter out);

  T read(ByteReader in);

  default int version() {
    return 1;
  }

  default byte[] toBytes(T value) {
    var out = new ByteWriter();
    write(value, out);
    return out.toByteArray();
  }

  default T fromBytes(byte[] bytes) {
    return read(new ByteReader(bytes));
  }
}
