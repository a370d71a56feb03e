package io.paylake.flink;

import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;

/** A type that answers each Flink's way of asking for its serializer. */
public abstract class PortableType<T> extends TypeInformation<T> {
  public abstract TypeSerializer<T> serializer();

  @Override
  public final TypeSerializer<T> createSerializer(SerializerConfig config) {
    return serializer();
  }

  /** Flink 1.20 declares this one abstract. */
  public final TypeSerializer<T> createSerializer(ExecutionConfig config) {
    return serializer();
  }
}
