package io.paylake.bench.chaos;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.paylake.bench.Jvms;
import io.paylake.bench.Scratch;
import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.shop.SampleConfig;
import io.paylake.shop.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The configuration and the folder in which the chaos run starts paylake's commands. */
final class Stage {
  /** Each process lives for seconds, so start-up matters more than peak speed. */
  static final Jvms QUICK =
      new Jvms("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=240m", "-Xmx1g");

  /** The traffic is a fast replay, in which an outage of hours lasts seconds. */
  private static final String CONFIG =
      """
      orders:
        %1$s
        watermark: {idle-after: 1s}
      payments:
        %3$s
        watermark: {idle-after: 1s}
        null-values: [%4$s]
      warehouse: {path: %5$s}
      window: %6$s
      checkpoints: {interval: 400ms}
      flink: {parallelism.default: %2$d}
      """;

  private final Scratch scratch;
  private final String servers;
  private final Path configFile;
  private final Jvms jvms;
  private final AtomicInteger started = new AtomicInteger();

  private final String topicPrefix;
  private final Traffic traffic;
  private int parallelism = 2;
  private Variant variant = Variant.FIRST;

  /** The settings that repairs change. */
  record Variant(String warehouse, String window, String nullValue) {
    static final Variant FIRST = new Variant("warehouse", "10m", "none");
  }

  Stage(Scratch scratch, String servers, String topicPrefix, Traffic traffic) throws IOException {
    this.traffic = traffic;
    this.topicPrefix = topicPrefix;
    this.scratch = scratch;
    this.servers = servers;
    this.configFile = scratch.resolve("paylake.yaml");
    // A killed process leaves its temporary files, so they go where the run deletes them.
    this.jvms = QUICK.withClassArchive().with("-Djava.io.tmpdir=" + scratch.folder("tmp").path());
    write(configFile, variant);
  }

  /** Takes effect in the next process. One that is starting reads the old file or the new. */
  void setParallelism(int tasks) throws IOException {
    parallelism = tasks;
    write(configFile, variant);
  }

  Variant variant() {
    return variant;
  }

  void setVariant(Variant next) throws IOException {
    variant = next;
    write(configFile, variant);
  }

  /** Writes a second configuration. */
  Path other(Variant settings) throws IOException {
    return write(scratch.resolve("other.yaml"), settings);
  }

  Path folder() {
    return scratch.path();
  }

  private Path write(Path file, Variant settings) throws IOException {
    String text =
        CONFIG.formatted(
            block(Input.ORDERS),
            parallelism,
            block(Input.PAYMENTS),
            settings.nullValue(),
            settings.warehouse(),
            settings.window());
    return Files.move(Files.writeString(scratch.resolve("draft.yaml"), text), file, ATOMIC_MOVE);
  }

  private String block(Input input) {
    String source = SampleConfig.kafkaSource(servers, topicPrefix + input.label());
    return SampleConfig.block(input, source, traffic);
  }

  Config config() {
    return Config.load(configFile);
  }

  Child start(String command, String... options) throws IOException {
    List<String> args = new ArrayList<>(List.of(command, "-c", configFile.toString()));
    args.addAll(List.of(options));
    Path output = scratch.resolve("%03d-%s.txt".formatted(started.incrementAndGet(), command));
    return Child.start(jvms.paylake(args.toArray(String[]::new)), output);
  }
}
