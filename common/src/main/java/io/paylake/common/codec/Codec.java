package io.paylake.common.codec;

import java.io.Serializable;

/** Writes and reads one type. A type that is kept in checkpoints needs a {@link StateCodec}. */
public interface Codec<T> extends Serializable {
  void write(T value, ByteWriter out);

  T read(ByteReader in);

  default byte[] toBytes(T value) {
    var out = new ByteWriter();
    write(value, out);
    return out.toByteArray();
  }

  default T fromBytes(byte[] bytes) {
    return read(new ByteReader(bytes));
  }

  /** Makes a codec of a type's own two methods. */
  static <T> Codec<T> of(Encoder<T> encoder, Decoder<T> decoder) {
    return new Codec<>() {
      @Override
      public void write(T value, ByteWriter out) {
        encoder.write(value, out);
      }

      @Override
      public T read(ByteReader in) {
        return decoder.read(in);
      }
    };
  }

  /** The writing half of a codec. */
  interface Encoder<T> extends Serializable {
    void write(T value, ByteWriter out);
  }

  /** The reading half of a codec. */
  interface Decoder<T> extends Serializable {
    T read(ByteReader in);
  }
}
