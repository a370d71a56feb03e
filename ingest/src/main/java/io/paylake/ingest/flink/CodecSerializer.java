package io.paylake.ingest.flink;

import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/**
 * Serializes immutable values with a {@link Codec}, which needs a public no-argument constructor.
 */
public final class CodecSerializer<T> extends TypeSerializer<T> {
  private final Codec<T> codec;
  private transient @Nullable ByteWriter scratch;

  public CodecSerializer(Codec<T> codec) {
    this.codec = codec;
  }

  @Override
  public void serialize(T value, DataOutputView target) throws IOException {
    if (scratch == null) {
      scratch = new ByteWriter();
    }
    scratch.clear();
    codec.write(value, scratch);
    target.writeInt(scratch.size());
    target.write(scratch.buffer(), 0, scratch.size());
  }

  @Override
  public T deserialize(DataInputView source) throws IOException {
    byte[] bytes = new byte[source.readInt()];
    source.readFully(bytes);
    return codec.fromBytes(bytes);
  }

  @Override
  public T deserialize(T reuse, DataInputView source) throws IOException {
    return deserialize(source);
  }

  @Override
  public T copy(T value) {
    return value;
  }

  @Override
  public T copy(T value, T reuse) {
    return value;
  }

  @Override
  public void copy(DataInputView source, DataOutputView target) throws IOException {
    int length = source.readInt();
    target.writeInt(length);
    target.write(source, length);
  }

  @Override
  public boolean isImmutableType() {
    return true;
  }

  @Override
  public TypeSerializer<T> duplicate() {
    return new CodecSerializer<>(codec);
  }

  @Override
  public @Nullable T createInstance() {
    return null;
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CodecSerializer<?> that && codec.getClass() == that.codec.getClass();
  }

  @Override
  public int hashCode() {
    return codec.getClass().hashCode();
  }

  @Override
  public TypeSerializerSnapshot<T> snapshotConfiguration() {
    return new Snapshot<>(codec);
  }

  /** Records the codec and its version, so that state in another form is refused, not misread. */
  public static final class Snapshot<T> implements TypeSerializerSnapshot<T> {
    private Codec<T> codec;
    private int version;

    @SuppressWarnings("NullAway.Init") // Flink calls readSnapshot next.
    public Snapshot() {}

    Snapshot(Codec<T> codec) {
      this.codec = codec;
      this.version = codec.version();
    }

    @Override
    public int getCurrentVersion() {
      return 1;
    }

    @Override
    public void writeSnapshot(DataOutputView out) throws IOException {
      out.writeUTF(codec.getClass().getName());
      out.writeInt(version);
    }

    @Override
    public void readSnapshot(int readVersion, DataInputView in, ClassLoader classes)
        throws IOException {
      Class<Codec<T>> codecClass = InstantiationUtil.resolveClassByName(in, classes);
      codec = InstantiationUtil.instantiate(codecClass);
      version = in.readInt();
    }

    @Override
    public TypeSerializer<T> restoreSerializer() {
      if (version != codec.version()) {
        throw new IllegalStateException(
            "This state has version %d of %s, but this paylake reads version %d."
                .formatted(version, codec.getClass().getSimpleName(), codec.version()));
      }
      return new CodecSerializer<>(codec);
    }

    @Override
    public TypeSerializerSchemaCompatibility<T> resolveSchemaCompatibility(
        TypeSerializerSnapshot<T> old) {
      return old instanceof Snapshot<T> that
              && that.codec.getClass() == codec.getClass()
              && that.version == version
          ? TypeSerializerSchemaCompatibility.compatibleAsIs()
          : TypeSerializerSchemaCompatibility.incompatible();
    }
  }
}
