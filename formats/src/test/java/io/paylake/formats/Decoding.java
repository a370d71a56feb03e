package io.paylake.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Fact;
import io.paylake.common.FileState;
import io.paylake.common.Input;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.Version;
import io.paylake.common.config.Config;
import io.paylake.ingest.Reading;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Short ways to configure a decoder and look at what it gives. */
final class Decoding {
  static final long TEN = at("2026-03-01T10:00:00Z");
  static final SourcePosition POSITION = new SourcePosition("topic-0", 7, TEN + 1);

  static final Version EXPORTED = Version.exportedIn(FileState.NONE);

  private Decoding() {}

  static long at(String instant) {
    return Instant.parse(instant).toEpochMilli();
  }

  static Config config(String yaml) {
    return Config.parse(yaml + "\nwarehouse: {path: w}", Path.of("paylake.yaml"), Map.of());
  }

  /** Returns a configuration of two topics, both with these settings. */
  static Config topics(String settings) {
    return config(
        """
        orders: {kafka: {bootstrap-servers: "localhost:9", topic: o}, %s}
        payments: {kafka: {bootstrap-servers: "localhost:9", topic: p}, %s}
        """
            .formatted(settings, settings));
  }

  /** Returns a configuration whose orders come from files, with these settings. */
  static Config files(String settings) {
    return config("orders: {files: o, " + settings + "}\npayments: {files: p}");
  }

  static List<Reading> decode(MessageDecoder decoder, byte[] message) {
    List<Reading> readings = new ArrayList<>();
    decoder.decode(null, message, POSITION, readings::add);
    return readings;
  }

  /** Decodes a message in which single quotes stand for double ones. */
  static List<Reading> decode(Config config, Input input, String message) {
    return decode(MessageDecoder.create(config, config.firstBlock(input)), json(message));
  }

  static byte[] json(String singleQuoted) {
    return singleQuoted.replace('\'', '"').getBytes(UTF_8);
  }

  static Reading order(String settings, String message) {
    return only(decode(topics(settings), Input.ORDERS, message));
  }

  static Reading only(List<Reading> readings) {
    assertThat(readings).hasSize(1);
    return readings.get(0);
  }

  static List<Reading> read(Config config, Input input, Path file) {
    List<Reading> readings = new ArrayList<>();
    try (FileDecoder decoder =
        FileDecoder.open(config, config.firstBlock(input), file, FileState.NONE)) {
      for (Reading next = decoder.next(); next != null; next = decoder.next()) {
        readings.add(next);
      }
    }
    return readings;
  }

  static Fact fact(Reading reading) {
    assertThat(reading).isInstanceOf(Reading.Usable.class);
    return ((Reading.Usable) reading).fact();
  }

  static List<Fact> facts(List<Reading> readings) {
    return readings.stream().map(Decoding::fact).toList();
  }

  static Reject reject(Reading reading) {
    assertThat(reading).isInstanceOf(Reading.Rejected.class);
    return ((Reading.Rejected) reading).reject();
  }
}
