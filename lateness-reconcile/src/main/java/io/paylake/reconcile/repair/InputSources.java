package io.paylake.reconcile.repair;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Fact;
import io.paylake.common.FileContent;
import io.paylake.common.FileState;
import io.paylake.common.Input;
import io.paylake.common.PartitionProgress;
import io.paylake.common.Times;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.MappingConfig;
import io.paylake.common.config.SourceConfig;
import io.paylake.formats.FileDecoder;
import io.paylake.formats.InputFiles;
import io.paylake.ingest.Reading;
import io.paylake.ingest.kafka.TopicHistory;
import io.paylake.reconcile.FilesToLoad;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * All that one input can be read again from: its blocks' topics and files, and the files that the
 * user has named.
 */
final class InputSources {
  private final List<TopicHistory> topics = new ArrayList<>();
  private final Map<BlockConfig, List<Path>> files = new LinkedHashMap<>();
  private final Config config;
  private final List<FileContent> contents;
  private final boolean hasNamedFiles;

  /** Takes the least event time of interest, or {@code Long.MIN_VALUE}. */
  InputSources(
      Config config,
      Input input,
      RestateRequest request,
      long since,
      List<PartitionProgress> streamed) {
    this.config = config;
    for (BlockConfig block : config.blocks(input)) {
      if (block.source() instanceof SourceConfig.Kafka kafka) {
        long sentSince =
            since == Long.MIN_VALUE
                ? Times.NONE
                : Math.max(0, since - config.maxFutureMillis() - config.rules().horizonMillis());
        topics.add(new TopicHistory(config, block, kafka, sentSince, streamed));
      } else {
        files.put(block, InputFiles.list((SourceConfig.Files) block.source()));
      }
      SourceConfig.Files more = request.moreFiles().get(block);
      if (more != null) {
        Config named = config.withSource(block, more);
        files.putAll(
            FilesToLoad.of(named, List.of(named.blocks(input).get(block.index()))).files());
      }
    }
    this.hasNamedFiles =
        request.moreFiles().keySet().stream().anyMatch(block -> block.input() == input);
    this.contents = new FilesToLoad(files).contents();
  }

  List<TopicHistory> topics() {
    return topics;
  }

  boolean hasNamedFiles() {
    return hasNamedFiles;
  }

  List<FileContent> contents() {
    return contents;
  }

  /** Returns whether some files hold a change log, whose rows do not name their file. */
  boolean hasLogInFiles() {
    return files.keySet().stream().anyMatch(block -> block.mapping().isChangeLog());
  }

  void read(Map<Path, FileState> states, boolean untilStream, Consumer<Reading> readings) {
    topics.forEach(topic -> topic.read(untilStream, readings));
    files.forEach((block, paths) -> read(block, paths, states, readings));
  }

  /** Gives the files' records that {@code where} leaves out, among the others. */
  void readFilesUnfiltered(Map<Path, FileState> states, Consumer<Fact> records) {
    files.forEach(
        (block, paths) -> {
          MappingConfig mapping = block.mapping();
          for (String field : block.mapping().where().keySet()) {
            mapping = mapping.withoutCondition(field);
          }
          if (!mapping.equals(block.mapping())) {
            read(
                block.withMapping(mapping),
                paths,
                states,
                reading -> Optional.ofNullable(reading.fact()).ifPresent(records));
          }
        });
  }

  private void read(
      BlockConfig block,
      List<Path> paths,
      Map<Path, FileState> states,
      Consumer<Reading> readings) {
    for (Path path : paths) {
      try (FileDecoder decoder =
          FileDecoder.open(config, block, path, requireNonNull(states.get(path)))) {
        for (Reading row = decoder.next(); row != null; row = decoder.next()) {
          readings.accept(row);
        }
      }
    }
  }
}
