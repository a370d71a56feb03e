package io.paylake.common.codec;

/**
 * A codec whose bytes are kept in checkpoints and savepoints, and so outlive a release.
 *
 * <p>A savepoint names the codec by its {@link #id()}, so the class may be renamed or moved. It
 * must be public, and listed in its module's {@code META-INF/services}. To change the bytes, also
 * through a codec that this one calls, raise {@link #version()} and keep reading the earlier ones.
 */
public interface StateCodec<T> extends Codec<T> {
  /**
   * Returns the name under which savepoints know this codec. It never changes, even where it looks
   * like the name of a class.
   */
  String id();

  /** Returns the version that {@link #write} writes, counted from 1. */
  int version();

  /** Reads a value that was written at any version up to {@link #version()}. */
  T read(ByteReader in, int version);

  @Override
  default T read(ByteReader in) {
    return read(in, version());
  }
}
