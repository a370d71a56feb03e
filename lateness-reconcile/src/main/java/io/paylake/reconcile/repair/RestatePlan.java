package io.paylake.reconcile.repair;

import io.paylake.common.Input;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.SourceConfig;
import io.paylake.warehouse.Settings;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.mapping.OtherMapping;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Which way a restate takes, from how the configuration differs from the warehouse.
 *
 * @param ruleChanges the settings that all history is recomputed under, in words
 * @param others the time that is stored under another mapping
 * @param inputs the inputs to read again, which may be none
 * @param range the time to read again, or to accept
 * @param ofVersions the inputs of which a new window may make other versions count
 * @param onlyForVersions whether that is the only reason to read again, so that a source which
 *     falls short is no obstacle
 */
record RestatePlan(
    List<String> ruleChanges,
    List<OtherMapping> others,
    Set<Input> inputs,
    HourRange range,
    Set<Input> ofVersions,
    boolean onlyForVersions) {
  static RestatePlan of(Warehouse stored, RestateRequest request, StreamEnd stream) {
    Config config = stored.config();
    List<String> ruleChanges = Settings.of(config).conflictsWith(stored.settings());
    var asked = HourRange.around(request.from(), request.to());
    List<OtherMapping> others =
        OtherMapping.in(stored).stream()
            .filter(other -> other.from() < asked.to() && other.until() > asked.from())
            .toList();
    boolean newWindow = config.rules().windowMillis() != stored.settings().rules().windowMillis();
    Set<Input> ofVersions = newWindow ? withVersions(config) : Set.of();
    Set<Input> inputs = EnumSet.noneOf(Input.class);
    if (request.accept()) {
      // A stream that runs goes on under the mapping with which it started.
      long end = stream.running() ? Math.min(asked.to(), stream.frontier()) : asked.to();
      return new RestatePlan(
          ruleChanges, others, inputs, new HourRange(asked.from(), end), ofVersions, false);
    }
    others.forEach(other -> inputs.add(other.block().input()));
    request.moreFiles().keySet().forEach(block -> inputs.add(block.input()));
    if (request.namesSource() && inputs.isEmpty() && ruleChanges.isEmpty()) {
      inputs.addAll(List.of(Input.values()));
    }
    boolean onlyForVersions = inputs.isEmpty();
    inputs.addAll(ofVersions);
    HourRange range =
        others.isEmpty() || !ofVersions.isEmpty() ? asked : spanOf(others, asked, stored);
    return new RestatePlan(
        ruleChanges,
        others,
        inputs,
        stream.fit(notBeforeLatest(range, stored)),
        ofVersions,
        onlyForVersions);
  }

  static Set<Input> withVersions(Config config) {
    return config.blocks().stream()
        .filter(
            block ->
                block.input() == Input.ORDERS
                    ? block.mapping().hasVersions()
                    : block.mapping().fields().timeIsLastModified())
        .map(BlockConfig::input)
        .collect(Collectors.toSet());
  }

  /**
   * Fills in the bounds that the user left open. The new mapping may find records before the first
   * that is stored.
   */
  private static HourRange spanOf(List<OtherMapping> others, HourRange asked, Warehouse stored) {
    long from = others.stream().mapToLong(OtherMapping::from).min().orElseThrow();
    long until = others.stream().mapToLong(OtherMapping::until).max().orElseThrow();
    return new HourRange(
        asked.from() != Long.MIN_VALUE || from <= stored.earliestTime() ? asked.from() : from,
        asked.isOpenEnded() ? until : asked.to());
  }

  /** A stream that began at the latest offsets was not meant to have what came before. */
  private static HourRange notBeforeLatest(HourRange range, Warehouse stored) {
    boolean latest =
        stored.config().blocks().stream()
            .anyMatch(
                block ->
                    block.source() instanceof SourceConfig.Kafka kafka
                        && kafka.startMillis() == SourceConfig.Kafka.LATEST);
    long first = latest && range.from() == Long.MIN_VALUE ? stored.earliestTime() : Long.MAX_VALUE;
    return first < range.to() ? HourRange.around(first, range.to()) : range;
  }

  /**
   * Returns this plan for a source that covers only the time from some hour on, or for {@code
   * Long.MAX_VALUE} none.
   */
  RestatePlan coveredFrom(long hour, StreamEnd stream) {
    HourRange rest = stream.fit(new HourRange(Math.min(hour, range.to()), range.to()));
    boolean useless = hour >= range.to() || rest.from() <= range.from() || rest.from() < hour;
    return new RestatePlan(
        ruleChanges,
        others,
        useless ? Set.of() : inputs,
        useless ? range : rest,
        ofVersions,
        onlyForVersions);
  }

  boolean isEmpty() {
    return ruleChanges.isEmpty() && others.isEmpty() && inputs.isEmpty();
  }

  /** Returns whether the stream's open records or the unsealed rows are affected. */
  boolean takesOverStream() {
    return !ruleChanges.isEmpty() || (!inputs.isEmpty() && range.isOpenEnded());
  }

  boolean movesTimes(Input input) {
    return others.stream().anyMatch(other -> other.block().input() == input && other.movesTimes());
  }

  boolean renamesOrders() {
    return others.stream()
        .anyMatch(other -> other.block().input() == Input.ORDERS && other.changesIds());
  }

  /** Says which way the restate takes, a line for each part. */
  List<String> describe() {
    List<String> lines = new ArrayList<>();
    if (!ruleChanges.isEmpty()) {
      lines.add(
          "The rules have changed: %s. All history is recomputed from the stored facts."
              .formatted(String.join("; ", ruleChanges)));
    }
    if (!others.isEmpty()) {
      lines.add("The mapping has changed: %s.".formatted(OtherMapping.describe(others)));
    }
    if (!inputs.isEmpty()) {
      String why =
          ofVersions.isEmpty() ? "" : ", since the window decides which version of a row counts";
      lines.add(
          "The %s are read again and replaced, %s%s."
              .formatted(
                  inputs.stream().map(Input::label).collect(Collectors.joining(" and ")),
                  range.describe(),
                  why));
    } else if (!others.isEmpty()) {
      lines.add(
          "The stored records are kept, and count as stored under this mapping, %s."
              .formatted(range.describe()));
    }
    return lines;
  }
}
