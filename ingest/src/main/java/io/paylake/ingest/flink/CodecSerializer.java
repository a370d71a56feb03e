package io.paylake.ingest.flink;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.common.codec.StateCodec;
import java.io.IOException;
import java.util.ServiceLoader;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * Serializes immutable values with a {@link Codec}. Flink writes the name of {@link Snapshot} into
 * savepoints, so this class can be neither renamed nor moved.
 */
public final class CodecSerializer<T> extends TypeSerializer<T> {
  private static final int CURRENT = 0;

  private final Codec<T> codec;

  /** The earlier version that this serializer reads for a migration, or {@link #CURRENT}. */
  private final int earlierVersion;

  private transient @Nullable ByteWriter scratch;

  public CodecSerializer(Codec<T> codec) {
    this(codec, CURRENT);
  }

  private CodecSerializer(Codec<T> codec, int earlierVersion) {
    this.codec = codec;
    this.earlierVersion = earlierVersion;
  }

  @Override
  public void serialize(T value, DataOutputView target) throws IOException {
    if (earlierVersion != CURRENT) {
      throw new IOException("State of an earlier version is only read. It must be migrated first.");
    }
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
    return earlierVersion == CURRENT
        ? codec.fromBytes(bytes)
        : stateCodec().read(new ByteReader(bytes), earlierVersion);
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
    return new CodecSerializer<>(codec, earlierVersion);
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
    return other instanceof CodecSerializer<?> that
        && codec.getClass() == that.codec.getClass()
        && earlierVersion == that.earlierVersion;
  }

  @Override
  public int hashCode() {
    return codec.getClass().hashCode();
  }

  @Override
  public TypeSerializerSnapshot<T> snapshotConfiguration() {
    return new Snapshot<>(
        stateCodec(), earlierVersion == CURRENT ? stateCodec().version() : earlierVersion);
  }

  private StateCodec<T> stateCodec() {
    if (codec instanceof StateCodec<T> stored) {
      return stored;
    }
    throw new IllegalStateException(
        codec.getClass() + " must be a StateCodec to be kept in state.");
  }

  /** A codec's id and version. State of an earlier version is migrated, and of a later refused. */
  public static final class Snapshot<T> implements TypeSerializerSnapshot<T> {
    private StateCodec<T> codec;
    private int version;

    @SuppressWarnings("NullAway.Init") // Flink calls readSnapshot next.
    public Snapshot() {}

    private Snapshot(StateCodec<T> codec, int version) {
      this.codec = codec;
      this.version = version;
    }

    @Override
    public int getCurrentVersion() {
      return 1;
    }

    @Override
    public void writeSnapshot(DataOutputView out) throws IOException {
      out.writeUTF(codec.id());
      out.writeInt(version);
    }

    @Override
    @SuppressWarnings("unchecked") // An id stands for one type.
    public void readSnapshot(int readVersion, DataInputView in, ClassLoader classes)
        throws IOException {
      String id = in.readUTF();
      version = in.readInt();
      for (StateCodec<?> known : ServiceLoader.load(StateCodec.class, classes)) {
        if (known.id().equals(id) && version <= known.version()) {
          codec = (StateCodec<T>) known;
          return;
        }
      }
      throw new IOException(
          "a later paylake wrote this state, with version %d of %s. Upgrade paylake"
              .formatted(version, id));
    }

    @Override
    public TypeSerializer<T> restoreSerializer() {
      return new CodecSerializer<>(codec, version == codec.version() ? CURRENT : version);
    }

    @Override
    public TypeSerializerSchemaCompatibility<T> resolveSchemaCompatibility(
        TypeSerializerSnapshot<T> old) {
      if (!(old instanceof Snapshot<T> that) || !that.codec.id().equals(codec.id())) {
        return TypeSerializerSchemaCompatibility.incompatible();
      }
      return that.version == version
          ? TypeSerializerSchemaCompatibility.compatibleAsIs()
          : TypeSerializerSchemaCompatibility.compatibleAfterMigration();
    }
  }
}
