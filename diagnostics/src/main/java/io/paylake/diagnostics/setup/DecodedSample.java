package io.paylake.diagnostics.setup;

import io.paylake.common.Fact;
import io.paylake.common.FileState;
import io.paylake.common.Reject;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.SchemaSource;
import io.paylake.common.config.SourceConfig;
import io.paylake.formats.FileDecoder;
import io.paylake.formats.InputFiles;
import io.paylake.formats.KafkaMessage;
import io.paylake.formats.MappedRow;
import io.paylake.formats.MessageDecoder;
import io.paylake.formats.SourceRows;
import io.paylake.formats.WriteTimeLeads;
import io.paylake.formats.mapping.NamedField;
import io.paylake.formats.message.SchemaRegistry;
import io.paylake.ingest.Reading;
import io.paylake.ingest.kafka.TopicSampler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What a sample of one block decodes to, by the decoders that a run would use. */
final class DecodedSample {
  private static final int MOST_FILES = 200;
  private static final int TITLE_LINES = 50;

  /** The rejects of one reason and field. */
  record Fault(Reject first, long count) {}

  private final List<Fact> facts = new ArrayList<>();
  private final List<Fact> failures = new ArrayList<>();
  private final Map<String, Fault> faults = new LinkedHashMap<>();
  private final Map<String, Long> unusable = new TreeMap<>();
  private final Set<String> usable = new HashSet<>();
  private String source = "";
  private Function<BlockConfig, List<MappedRow>> mappedRows = block -> List.of();
  private List<Supplier<SourceRows>> sourceRows = List.of();
  private boolean partial;
  private long rows;
  private long snapshots;
  private List<Long> writeLeads = List.of();

  private DecodedSample() {}

  static DecodedSample take(Config config, BlockConfig block, int size) {
    DecodedSample sample = new DecodedSample();
    SourceConfig source = block.source();
    if (source instanceof SourceConfig.Kafka kafka) {
      sample.readTopics(config, block, new TopicSampler(kafka, block.label()), size);
    } else {
      sample.readFiles(config, block, (SourceConfig.Files) source, size);
    }
    return sample;
  }

  static List<Path> existingFiles(BlockConfig block, SourceConfig.Files source) {
    List<Path> files = InputFiles.list(source);
    if (files.isEmpty()) {
      throw new ConfigException(
          "%s.files is %s, but no file is there."
              .formatted(block.label(), String.join(", ", source.patterns())));
    }
    return files;
  }

  private void readTopics(Config config, BlockConfig block, TopicSampler topics, int size) {
    source = topics.names();
    List<KafkaMessage> messages = topics.take(size);
    if (messages.isEmpty() && block.mapping().schema() instanceof SchemaSource.Registry registry) {
      new SchemaRegistry(registry).requireReachable();
    }
    partial = topics.hasMoreThan(size);
    mappedRows = variant -> MappedRow.inMessages(config, variant, messages);
    SourceRows ofTopics = SourceRows.ofMessages(config, block, messages);
    ofTopics.requireNamedFields("the sample of " + topics.names());
    sourceRows = List.of(() -> ofTopics);
    MessageDecoder decoder = MessageDecoder.create(config, block);
    for (KafkaMessage each : messages) {
      String topic = each.position().topic();
      decoder.decode(each, reading -> add(topic, reading));
    }
    writeLeads = WriteTimeLeads.of(config, block, messages);
  }

  /** Takes the first rows of files from all over the list, since their layout may have changed. */
  private void readFiles(Config config, BlockConfig block, SourceConfig.Files patterns, int size) {
    List<Path> files = existingFiles(block, patterns);
    source = files.get(0) + (files.size() == 1 ? "" : " and " + (files.size() - 1) + " more");
    int count = Math.min(files.size(), MOST_FILES);
    List<Path> chosen =
        IntStream.rangeClosed(1, count)
            .mapToObj(i -> files.get((int) ((long) i * files.size() / count) - 1))
            .toList();
    partial = count < files.size();
    sourceRows =
        chosen.stream()
            .<Supplier<SourceRows>>map(file -> () -> SourceRows.ofFile(config, block, file))
            .toList();
    mappedRows =
        variant ->
            chosen.stream()
                .flatMap(
                    file ->
                        MappedRow.inFile(config, variant, file, size / count + TITLE_LINES)
                            .stream())
                .toList();
    for (int i = 1; i <= count; i++) {
      Path file = chosen.get(i - 1);
      long until = Math.max(rows + 1, (long) size * i / count);
      try (FileDecoder decoder = FileDecoder.open(config, block, file, FileState.NONE)) {
        String name = file.toString();
        Reading reading;
        // A file's share may be too few rows to say that it has none of use.
        while ((rows < until || (!usable.contains(name) && unusable.getOrDefault(name, 0L) < size))
            && (reading = decoder.next()) != null) {
          add(name, reading);
        }
        partial |= decoder.next() != null;
      }
    }
    if (facts.isEmpty() || !NamedField.besideTheRow(block).isEmpty()) {
      requireNamedFields(config, block, chosen);
    }
  }

  /**
   * A run passes over a small file that lacks a field, since its rows may all be of another kind.
   */
  private static void requireNamedFields(Config config, BlockConfig block, List<Path> files) {
    if (files.size() == 1) {
      SourceRows.ofFile(config, block, files.get(0)).requireNamedFields(files.get(0).toString());
    }
  }

  private void add(String topicOrFile, Reading reading) {
    rows++;
    if (reading.fact() != null) {
      usable.add(topicOrFile);
      unusable.remove(topicOrFile);
    } else if (!usable.contains(topicOrFile)) {
      unusable.merge(topicOrFile, 1L, Long::sum);
    }
    Fact fact = reading.fact();
    if (fact != null) {
      (fact.failed() ? failures : facts).add(fact);
      snapshots += reading instanceof Reading.Snapshot ? 1 : 0;
    } else if (reading instanceof Reading.Rejected rejected) {
      Reject reject = rejected.reject();
      faults.merge(
          reject.reason() + " " + reject.field(),
          new Fault(reject, 1),
          (known, added) -> new Fault(known.first(), known.count() + 1));
    }
  }

  String source() {
    return source;
  }

  /** Returns the {@link #facts} with their rows, under this block's mapping or a variant of it. */
  List<MappedRow> mappedRows(BlockConfig variant) {
    return mappedRows.apply(variant).stream().filter(row -> !row.fact().failed()).toList();
  }

  List<MappedRow> failedRows(BlockConfig block) {
    return mappedRows.apply(block).stream().filter(row -> row.fact().failed()).toList();
  }

  /**
   * Returns the fields of the sampled rows, and looks no further once it has found some wanted
   * ones.
   */
  Set<String> fieldsUntil(List<String> wanted, BlockConfig block) {
    Set<String> fields = new LinkedHashSet<>();
    for (int index = 0; index < sourceRows.size() && !fields.containsAll(wanted); index++) {
      SourceRows part = sourceRows.get(index).get();
      // A table without one of those columns has been refused already.
      fields.addAll(part.header().isEmpty() ? part.fields() : wanted);
    }
    if (!fields.containsAll(wanted)) {
      // Only the mapping leads into JSON in a string.
      mappedRows.apply(block).forEach(row -> fields.addAll(row.values().keySet()));
    }
    return fields;
  }

  /** Returns whether the source holds more than the sample. */
  boolean isPartial() {
    return partial;
  }

  /** Returns the orders, or the payments that succeeded. */
  List<Fact> facts() {
    return facts;
  }

  List<Fact> failures() {
    return failures;
  }

  long usable() {
    return (long) facts.size() + failures.size();
  }

  /** Returns the topics and files that gave no record, with their numbers of rows. */
  Map<String, Long> unusable() {
    return unusable;
  }

  List<Fault> faults() {
    return List.copyOf(faults.values());
  }

  long rows() {
    return rows;
  }

  long snapshots() {
    return snapshots;
  }

  long rejected() {
    return faults.values().stream().mapToLong(Fault::count).sum();
  }

  long filtered() {
    return rows - usable() - rejected();
  }

  /** Returns how far each message's time is ahead of when it was written. Files have none. */
  List<Long> writeLeads() {
    return writeLeads;
  }
}
