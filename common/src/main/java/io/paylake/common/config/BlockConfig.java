package io.paylake.common.config;

import io.paylake.common.Input;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * One source of an input: where it is, in what form, and how its event time moves.
 *
 * @param index its place in the input's list, from zero
 */
public record BlockConfig(
    Input input, int index, SourceConfig source, MappingConfig mapping, WatermarkConfig watermark)
    implements Serializable {

  private static final int MOST_BLOCKS = 32;

  static List<String> keys(Input input) {
    return Stream.concat(
            Stream.of("kafka", "files", "watermark", MappingConfig.setbackKey(input)),
            MappingConfig.KEYS.stream())
        .toList();
  }

  /** Reads an input, which is one block or a list of them. */
  static List<BlockConfig> read(Section root, Input input, ZoneId defaultZone) {
    List<Section> sections = root.sections(input.label());
    if (sections.isEmpty() || sections.size() > MOST_BLOCKS) {
      throw root.error(input.label(), "must have from 1 to " + MOST_BLOCKS + " blocks.");
    }
    List<BlockConfig> blocks = new ArrayList<>();
    for (Section section : sections) {
      section.allowOnly(keys(input));
      if (section.has("kafka") == section.has("files")) {
        throw root.error(section.name(), "needs exactly one source: kafka or files.");
      }
      blocks.add(
          new BlockConfig(
              input,
              blocks.size(),
              section.has("kafka")
                  ? SourceConfig.Kafka.read(section.section("kafka"))
                  : SourceConfig.Files.read(section),
              MappingConfig.read(section, input, defaultZone),
              WatermarkConfig.read(section.section("watermark"), input)));
    }
    return blocks;
  }

  public BlockConfig withMapping(MappingConfig other) {
    return new BlockConfig(input, index, source, other, watermark);
  }

  /**
   * Returns its name in messages: {@code payments}, or {@code payments[2]} in a list of several.
   */
  public String label() {
    return mapping.fields().block();
  }

  /** Returns its name in stored state. The first block keeps its name when others are added. */
  public String id() {
    return index == 0 ? input.label() : input.label() + "-" + (index + 1);
  }

  /**
   * Returns the name in {@code progress} of one of its topics or partitions. Blocks may share
   * those.
   */
  public String qualify(String name) {
    return index == 0 ? name : id() + ":" + name;
  }

  /** Returns whether another block names the same file or topic. */
  boolean sharesSourceWith(BlockConfig other) {
    if (source instanceof SourceConfig.Files left
        && other.source instanceof SourceConfig.Files right) {
      boolean otherSheets =
          !mapping.sheets().isEmpty()
              && !other.mapping.sheets().isEmpty()
              && Collections.disjoint(mapping.sheets(), other.mapping.sheets());
      return !otherSheets && !Collections.disjoint(left.patterns(), right.patterns());
    }
    return source instanceof SourceConfig.Kafka left
        && other.source instanceof SourceConfig.Kafka right
        && left.bootstrapServers().equals(right.bootstrapServers())
        && (!Collections.disjoint(left.topics(), right.topics())
            || (left.topicPattern() != null && left.topicPattern().equals(right.topicPattern())));
  }
}
