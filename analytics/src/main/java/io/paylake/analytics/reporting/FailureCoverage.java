package io.paylake.analytics.reporting;

import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.Input;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.MappingConfig;
import io.paylake.warehouse.mapping.OtherMapping;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Where failed attempts were kept. Elsewhere the tables hold successes alone, which give no rate.
 *
 * @param blindBlocks the payments' blocks that have no {@code failed-when}
 * @param gaps the time that was stored under another {@code failed-when}, or under none
 */
public record FailureCoverage(boolean configured, List<String> blindBlocks, List<TimeSpan> gaps) {

  public static FailureCoverage of(Config config, List<OtherMapping> others) {
    List<BlockConfig> blocks = config.blocks(Input.PAYMENTS);
    List<String> blind =
        blocks.stream()
            .filter(block -> block.mapping().setback().isEmpty())
            .map(BlockConfig::label)
            .toList();
    if (blind.size() == blocks.size()) {
      return new FailureCoverage(false, blind, List.of());
    }
    String key = "." + MappingConfig.setbackKey(Input.PAYMENTS) + ".";
    List<TimeSpan> gaps =
        others.stream()
            .filter(
                other ->
                    other.changes().stream()
                        .anyMatch(change -> change.startsWith(other.block().label() + key)))
            .map(other -> new TimeSpan(other.from(), other.until()))
            .toList();
    return new FailureCoverage(true, blind, gaps);
  }

  /** Returns the condition that a time lies in no gap. */
  public String sql(String column) {
    return gaps.stream()
        .map(gap -> " AND NOT (" + gap.sql(column) + ")")
        .collect(Collectors.joining("", "true", ""));
  }

  public boolean hasGapIn(TimeSpan span) {
    return gaps.stream().anyMatch(gap -> gap.from() < span.to() && span.from() < gap.to());
  }
}
