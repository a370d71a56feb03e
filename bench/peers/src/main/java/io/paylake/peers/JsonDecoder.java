package io.paylake.peers;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.IOException;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;

/** JSON to a POJO, with one Jackson reader for each task. */
final class JsonDecoder<T> extends AbstractDeserializationSchema<T> {
  private final ObjectReader reader;

  JsonDecoder(Class<T> type) {
    super(type);
    reader =
        new ObjectMapper()
            .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .readerFor(type);
  }

  @Override
  public T deserialize(byte[] message) throws IOException {
    return reader.readValue(message);
  }
}
