package io.paylake.formats.message;

import io.paylake.common.config.MappingConfig;
import io.paylake.common.config.SchemaSource;
import io.paylake.formats.message.SchemaRegistry.Registered;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.Value;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The parsed schemas that framed messages name. Each is fetched once, and one that cannot be used
 * is not asked for again at once.
 */
final class WriterSchemas<S> {
  private static final long MISS_KEPT_NANOS = Duration.ofSeconds(30).toNanos();
  private static final int MOST_KEPT = 10_000;

  private final SchemaRegistry registry;
  private final String type;
  private final String block;
  private final Value topic;
  private final Function<Registered, S> parser;
  private final Map<Key, S> schemas = new HashMap<>();
  private final Map<Key, Miss> misses = new HashMap<>();
  private byte[] lastFrame = new byte[0];
  private String lastTopic = "";
  private @Nullable S last;

  private record Key(String path, String topic) {}

  private record Miss(BadRecord fault, long at) {}

  /**
   * Takes a parser of the registry's type, which throws an unchecked exception for a schema that is
   * not valid.
   */
  WriterSchemas(
      SchemaSource.Registry registry,
      String type,
      MappingConfig mapping,
      Slots slots,
      Function<Registered, S> parser) {
    this.registry = new SchemaRegistry(registry);
    this.type = type;
    this.block = mapping.fields().block();
    this.topic = slots.want(Slots.TOPIC);
    this.parser = parser;
  }

  S of(byte[] message) throws BadRecord {
    int length = ConfluentFrame.lengthIn(message);
    if (length == 0) {
      throw BadRecord.malformed(
          "The record does not start as Confluent's format does. For bare records, set "
              + block
              + ".schema-file.");
    }
    if (last == null
        || !topic.is(lastTopic)
        || !Arrays.equals(lastFrame, 0, lastFrame.length, message, 0, length)) {
      last = find(new Key(ConfluentFrame.pathOf(message), topic.toString()));
      lastFrame = Arrays.copyOf(message, length);
      lastTopic = topic.toString();
    }
    return last;
  }

  private S find(Key key) throws BadRecord {
    S schema = schemas.get(key);
    Miss miss = misses.get(key);
    if (schema != null) {
      return schema;
    }
    if (miss != null && System.nanoTime() - miss.at() < MISS_KEPT_NANOS) {
      throw miss.fault();
    }
    try {
      schema = parse(key, registry.fetch(key.path(), key.topic()));
    } catch (BadRecord fault) {
      if (misses.size() == MOST_KEPT) {
        misses.clear();
      }
      misses.put(key, new Miss(fault, System.nanoTime()));
      throw fault;
    }
    schemas.put(key, schema);
    return schema;
  }

  private S parse(Key key, Registered found) throws BadRecord {
    if (!found.type().equals(type)) {
      throw SchemaRegistry.unusable(
          key.path(),
          "is %s, and not %s. Set %s.format: %s."
              .formatted(found.type(), type, block, found.type().toLowerCase(Locale.ROOT)));
    }
    try {
      return parser.apply(found);
    } catch (RuntimeException e) {
      throw SchemaRegistry.unusable(key.path(), "is not valid: " + e.getMessage());
    }
  }
}
