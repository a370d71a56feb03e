package io.paylake.reconcile;

import io.paylake.common.Counts;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.PaylakeException;
import io.paylake.common.Reject;
import io.paylake.common.answer.IdSample;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.FieldsConfig;
import io.paylake.ingest.keys.SharedOrderIds;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.views.UnmatchedPayments;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** Follows what a load reads, and refuses one that would give a plausible but wrong answer. */
final class LoadChecks {

  private final Config config;
  private final Map<BlockConfig, Counts> counts = new LinkedHashMap<>();
  private final Map<BlockConfig, Reject> firstRejects = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();
  private final IdSample<Read> sample = new IdSample<>();

  private record Read(String block, Fact fact) {}

  LoadChecks(Config config, Collection<BlockConfig> blocks) {
    this.config = config;
    blocks.forEach(block -> counts.put(block, Counts.ZERO));
  }

  void onFact(BlockConfig block, Fact fact) {
    if (sample.takes(fact.orderId())) {
      sample.add(fact.orderId(), new Read(block.id(), fact));
    }
  }

  synchronized void onReject(BlockConfig block, Reject reject) {
    firstRejects.putIfAbsent(block, reject);
  }

  synchronized void onFileRead(BlockConfig block, Path file, Counts rows) {
    counts.merge(block, rows, Counts::plus);
    if (rows.read() > 0 && rows.usable() == 0 && !config.sharesFiles(block)) {
      warnings.add(
          "warning: none of the %,d rows of %s can be used as %s. If the file has another shape, give it a block of its own."
              .formatted(rows.read(), file, block.label()));
    }
  }

  List<String> warnings() {
    return warnings;
  }

  List<BlockConfig> usableBlocks() {
    return counts.entrySet().stream()
        .filter(block -> block.getValue().usable() > 0)
        .map(Map.Entry::getKey)
        .toList();
  }

  void requireSound(Warehouse warehouse) {
    requireUsable();
    long recurring = 0;
    long orders = 0;
    for (List<Read> sameId : sample.groups()) {
      long[] times =
          sameId.stream()
              .map(Read::fact)
              .filter(fact -> fact instanceof Order)
              .mapToLong(Fact::time)
              .distinct()
              .toArray();
      recurring += SharedOrderIds.recurrences(LongStream.of(times), config.rules());
      orders += times.length;
    }
    new OrderIdGuard(config, warehouse).require(recurring, orders - recurring);
    for (BlockConfig block : config.blocks(Input.PAYMENTS)) {
      List<Fact> facts =
          sample.groups().stream()
              .flatMap(List::stream)
              .filter(read -> read.fact instanceof Order || read.block.equals(block.id()))
              .map(Read::fact)
              .toList();
      Optional<String> unmatched =
          UnmatchedPayments.among(
              facts, warehouse, block.mapping().fields().setting(FieldsConfig.Role.ORDER_ID));
      if (unmatched.isPresent()) {
        throw new PaylakeException(unmatched.get() + " Nothing was loaded.");
      }
    }
  }

  /**
   * Loading orders whose payments were all rejected or filtered would record a pay rate of zero.
   */
  private void requireUsable() {
    counts.forEach(
        (block, rows) -> {
          Reject first = firstRejects.get(block);
          if (first != null && rows.usable() == 0) {
            throw new PaylakeException(
                "Nothing was loaded, because none of the %,d rows of %s can be used. The first: %s"
                    .formatted(rows.read(), block.label(), first.detail()));
          }
        });
    Counts all = counts.values().stream().reduce(Counts.ZERO, Counts::plus);
    if (all.read() == 0) {
      throw new PaylakeException("Nothing was loaded, because the files hold no rows.");
    }
    counts.forEach(
        (block, rows) -> {
          if (rows.read() > 0
              && rows.usable() == 0
              && !(config.mayBeAllUnpaid(block) && all.usable() > 0)) {
            throw new PaylakeException(
                "Nothing was loaded, because all %,d rows of %s were filtered. Compare %2$s.where with the data."
                    .formatted(rows.read(), block.label()));
          }
        });
  }
}
