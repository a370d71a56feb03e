package io.paylake.diagnostics.setup;

import io.paylake.common.Input;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.text.TextTable;
import io.paylake.formats.row.Slots;
import io.paylake.ingest.keys.SharedOrderIds;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A commented configuration, guessed from a look at the sources. */
public final class ConfigDraft {
  private static final int SAMPLE_ROWS = 2_000;
  private static final int ID_SAMPLE_ROWS = 200_000;

  private final InitOptions options;
  private final BlockDraft orders;
  private final List<BlockDraft> payments = new ArrayList<>();
  private final TextTable summary = new TextTable("setting", "field", "for example");
  private final List<String> advice = new ArrayList<>();
  private final CheckFindings findings = new CheckFindings();
  private String yaml = "";

  private ConfigDraft(InitOptions options, String ofOrders, List<String> ofPayments) {
    this.options = options;
    var looks = new SourceDetector(options, ofOrders, ofPayments);
    DetectedSource first = looks.ofOrders();
    boolean anyShared = false;
    for (int index = 0; index < ofPayments.size(); index++) {
      String source = ofPayments.get(index);
      DetectedSource look = looks.ofPayments(index);
      boolean shared = source.equals(ofOrders) && look.formatLines().equals(first.formatLines());
      anyShared |= shared;
      payments.add(
          new BlockDraft(
              options,
              Input.PAYMENTS,
              Input.PAYMENTS.label() + (ofPayments.size() == 1 ? "" : "[" + (index + 1) + "]"),
              source,
              look,
              shared));
    }
    this.orders =
        new BlockDraft(options, Input.ORDERS, Input.ORDERS.label(), ofOrders, first, anyShared);
  }

  /** Drafts a block for the orders, and one for each source of payments. */
  public static ConfigDraft of(InitOptions options, String orders, String... payments) {
    var draft = new ConfigDraft(options, orders, List.of(payments));
    draft.settleKeys();
    draft.settleAmounts();
    draft.settleIdPrefix();
    draft.settleSetbacks();
    draft.finish();
    return draft;
  }

  private void settleKeys() {
    boolean orderIdIsSet = false;
    for (BlockDraft block : payments) {
      JoinKeyGuess.Result found =
          block.holdsBoth()
              ? null
              : JoinKeyGuess.between(orders.guess(), block.guess(), orderIdIsSet);
      JoinKeyGuess.Pair key = found == null ? null : found.key();
      if (!orderIdIsSet) {
        orders.settle(key == null ? null : key.order(), false);
      }
      block.settle(
          block.holdsBoth()
              ? orders.guess().column(Role.ORDER_ID)
              : key == null ? null : key.payment(),
          orders.idsRecur());
      orderIdIsSet = true;
      if (found != null && key == null) {
        block.doubtKey(
            found.candidates().isEmpty()
                ? "No field of these payments has the values of a field of the orders."
                : "The samples do not show which field names the order. The candidates are: "
                    + found.candidates().stream()
                        .map(JoinKeyGuess.Pair::describe)
                        .collect(Collectors.joining("; "))
                    + ".");
      }
    }
  }

  private void settleAmounts() {
    String orderUnits = null;
    for (BlockDraft block : payments) {
      if (AmountGuess.UNDECIDED.equals(orderUnits)) {
        block.setAmount(null, AmountGuess.UNDECIDED);
      } else if (!block.holdsBoth()) {
        AmountGuess amounts = AmountGuess.between(orders.guess(), block.guess(), orderUnits);
        orderUnits = amounts.orderUnits();
        orders.setAmount(amounts.order(), orderUnits);
        block.setAmount(amounts.payment(), amounts.paymentUnits());
      }
    }
  }

  /**
   * An order's id takes in the rest of its table's primary key, or a column that tells orders of
   * one number apart.
   */
  private void settleIdPrefix() {
    List<String> prefix = new ArrayList<>(orders.restOfPrimaryKey());
    prefix.removeIf(column -> !paymentsHave(column));
    setIdPrefix(prefix);
    if (isComplete()) {
      SharedOrderIds ids = SharedOrderIds.in(options.parse(document()), ID_SAMPLE_ROWS);
      ids.column()
          .filter(this::paymentsHave)
          .ifPresentOrElse(prefix::add, () -> ids.fault().ifPresent(findings::fail));
      setIdPrefix(prefix);
    }
  }

  private boolean paymentsHave(String field) {
    return payments.stream().allMatch(block -> counterpart(field, block).isPresent());
  }

  private Optional<String> counterpart(String field, BlockDraft block) {
    boolean inEnvelope =
        Slots.isMeta(field) && block.guess().table().rows().get(0).containsKey(field);
    return inEnvelope
        ? Optional.of(field)
        : orders.guess().table().named(field).flatMap(block::counterpartOf);
  }

  private void setIdPrefix(List<String> prefix) {
    orders.setIdPrefix(List.copyOf(prefix));
    payments.forEach(
        block ->
            block.setIdPrefix(
                prefix.stream().map(field -> counterpart(field, block).orElseThrow()).toList()));
  }

  private void settleSetbacks() {
    List<BlockDraft> blocks = isComplete() ? blocks().toList() : List.of();
    for (BlockDraft block : blocks) {
      block.withholdSetbackIfItRejects(
          () -> {
            Config config = options.parse(document());
            return DecodedSample.take(
                    config, config.blocks().get(blocks.indexOf(block)), SAMPLE_ROWS)
                .rejected();
          });
    }
  }

  private void finish() {
    yaml = document();
    blocks()
        .forEach(
            block -> {
              block.summary().forEach(row -> summary.row(row.toArray()));
              advice.addAll(block.advice());
            });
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
    advice.addAll(findings.all());
    advice.replaceAll(SampleReport::printable);
  }

  private Stream<BlockDraft> blocks() {
    return Stream.concat(Stream.of(orders), payments.stream());
  }

  private String document() {
    List<String> lines = new ArrayList<>();
    for (BlockDraft block : payments) {
      String indent = payments.size() == 1 ? "" : "- ";
      for (String line : block.lines()) {
        lines.add(indent + line);
        indent = " ".repeat(indent.length());
      }
    }
    return options.document(orders.lines(), lines);
  }

  /** What the data leaves open, such as the order of day and month, the rejects put into words. */
  private void tryOut(Config config) {
    Map<BlockConfig, DecodedSample> samples = new LinkedHashMap<>();
    for (BlockConfig block : config.blocks()) {
      DecodedSample sample = DecodedSample.take(config, block, SAMPLE_ROWS);
      samples.put(block, sample);
      for (DecodedSample.Fault fault : sample.faults()) {
        findings.add(
            "%s: %s of %s sampled rows would be rejected. %s"
                .formatted(
                    block.label(),
                    TextTable.count(fault.count()),
                    TextTable.count(sample.rows()),
                    fault.first().detail()),
            sample.rejected() > sample.usable());
      }
    }
    new JoinCheck(config, samples, SAMPLE_ROWS, findings, new PrintWriter(Writer.nullWriter()))
        .run();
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

  /** Returns whether no key was left empty. */
  public boolean isComplete() {
    return blocks().allMatch(BlockDraft::isComplete);
  }

  /** Returns whether the draft is complete, and gives plausible figures on the samples. */
  public boolean isUsable() {
    return isComplete() && !findings.hasProblems();
  }
}
