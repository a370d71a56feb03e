package io.paylake.diagnostics.setup;

import io.paylake.common.Input;
import io.paylake.common.PerInput;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.text.TextTable;
import io.paylake.ingest.keys.SharedOrderIds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A commented configuration, guessed from a look at the sources. */
public final class ConfigDraft {

  private static final int SAMPLE_ROWS = 2_000;
  private static final int ID_SAMPLE_ROWS = 200_000;

  private final InitOptions options;
  private final PerInput<List<BlockDraft>> blocks;
  private final TextTable summary = new TextTable("setting", "field", "for example");
  private final List<String> advice = new ArrayList<>();
  private String yaml = "";

  private ConfigDraft(InitOptions options, PerInput<List<String>> sources) {
    this.options = options;
    Map<String, DetectedSource> looks = new HashMap<>();
    this.blocks =
        PerInput.of(
            input -> {
              List<BlockDraft> drafts = new ArrayList<>();
              for (String source : sources.get(input)) {
                boolean holdsBoth =
                    sources.values().stream().allMatch(named -> named.contains(source));
                String label =
                    input.label()
                        + (sources.get(input).size() == 1 ? "" : "[" + (drafts.size() + 1) + "]");
                drafts.add(
                    new BlockDraft(
                        options,
                        input,
                        label,
                        source,
                        looks.computeIfAbsent(
                            source, name -> DetectedSource.at(options, name, holdsBoth)),
                        holdsBoth));
              }
              return drafts;
            });
  }

  /** Drafts a block for the orders, and one for each source of payments. */
  public static ConfigDraft of(InitOptions options, String orders, String... payments) {
    var draft =
        new ConfigDraft(
            options,
            PerInput.of(input -> input == Input.ORDERS ? List.of(orders) : List.of(payments)));
    draft.write();
    return draft;
  }

  private void write() {
    BlockDraft orders = blocks.get(Input.ORDERS).get(0);
    FieldGuess.agreeOnOrderId(orders.guess(), blocks.get(Input.PAYMENTS).get(0).guess());
    List<String> idPrefix = new ArrayList<>(orders.restOfPrimaryKey());
    idPrefix.removeIf(column -> !paymentsHave(column));
    yaml = document(idPrefix);
    if (isComplete()) {
      SharedOrderIds ids = SharedOrderIds.in(options.parse(yaml), ID_SAMPLE_ROWS);
      Optional<String> shop = ids.column().filter(this::paymentsHave);
      shop.ifPresentOrElse(idPrefix::add, () -> ids.fault().ifPresent(advice::add));
      yaml = document(idPrefix);
    }
    for (BlockDraft block : blocks.values().stream().flatMap(List::stream).toList()) {
      block.summary().forEach(row -> summary.row(row.toArray()));
      advice.addAll(block.advice());
    }
    Set<String> variables = new TreeSet<>(options.secrets().keySet());
    if (!variables.isEmpty()) {
      advice.add(
          "Secrets were not written. Set in the environment: "
              + String.join(", ", variables)
              + ".");
    }
    if (isComplete()) {
      tryOut(options.parse(yaml));
    }
  }

  private boolean paymentsHave(String field) {
    return blocks.get(Input.PAYMENTS).stream().allMatch(block -> block.has(field));
  }

  private String document(List<String> idPrefix) {
    return options.document(lines(Input.ORDERS, idPrefix), lines(Input.PAYMENTS, idPrefix));
  }

  private List<String> lines(Input input, List<String> idPrefix) {
    List<String> lines = new ArrayList<>();
    for (BlockDraft block : blocks.get(input)) {
      String indent = blocks.get(input).size() == 1 ? "" : "- ";
      for (String line : block.lines(idPrefix)) {
        lines.add(indent + line);
        indent = " ".repeat(indent.length());
      }
    }
    return lines;
  }

  /** What the data leaves open, such as the order of day and month, the rejects put into words. */
  private void tryOut(Config config) {
    for (BlockConfig block : config.blocks()) {
      DecodedSample sample = DecodedSample.take(config, block, SAMPLE_ROWS);
      PaymentStatuses.warning(config, block, sample)
          .map(SampleReport::printable)
          .ifPresent(advice::add);
      for (DecodedSample.Fault fault : sample.faults()) {
        advice.add(
            "%s: %s of %s sampled rows would be rejected. %s"
                .formatted(
                    block.label(),
                    TextTable.count(fault.count()),
                    TextTable.count(sample.rows()),
                    SampleReport.printable(fault.first().detail())));
      }
    }
  }

  public String yaml() {
    return yaml;
  }

  public String summary() {
    return summary.toString();
  }

  /** Returns what the user still has to decide or do. */
  public List<String> advice() {
    return advice;
  }

  /** Returns whether every required field was found. */
  public boolean isComplete() {
    return blocks.values().stream().flatMap(List::stream).allMatch(BlockDraft::isComplete);
  }
}
