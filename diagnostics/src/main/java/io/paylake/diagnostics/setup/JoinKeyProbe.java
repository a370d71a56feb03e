package io.paylake.diagnostics.setup;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.answer.JoinKeyFault;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.FieldsConfig;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.views.UnmatchedPayments;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Tries the join key of a block of payments on samples of the sources. */
public final class JoinKeyProbe {

  private static final int ROWS = 2_000;
  private static final int ORDERS_TO_BE_SURE = 2_000_000;

  private JoinKeyProbe() {}

  /**
   * Describes the fault of one block among several. The tables cannot show it, since they do not
   * say which block a payment came from. A source that cannot be read now is passed over.
   */
  public static Optional<String> amongSeveralBlocks(Config config) {
    List<BlockConfig> blocks = config.blocks(Input.PAYMENTS);
    if (blocks.size() == 1) {
      return Optional.empty();
    }
    try {
      List<Fact> orders =
          config.blocks(Input.ORDERS).stream()
              .flatMap(block -> sample(config, block).stream())
              .toList();
      return blocks.stream()
          .flatMap(block -> faultOf(config, block, orders, sample(config, block)).stream())
          .findFirst();
    } catch (PaylakeException reportedElsewhere) {
      return Optional.empty();
    }
  }

  /**
   * The samples of two large sources may miss each other, so a fault is tried on many more orders.
   */
  private static Optional<String> faultOf(
      Config config, BlockConfig block, List<Fact> orders, List<Fact> payments) {
    List<Fact> facts = new ArrayList<>(orders);
    facts.addAll(payments);
    if (JoinKeyFault.among(facts, config.rules(), "").isEmpty()) {
      return Optional.empty();
    }
    findOrders(config, payments, facts::add);
    return describe(config, block, facts);
  }

  /**
   * Gives the orders that some payments name, from many rows of the sources, and returns whether
   * those were all.
   */
  static boolean findOrders(Config config, List<? extends Fact> payments, Consumer<Fact> found) {
    Set<String> named = payments.stream().map(Fact::orderId).collect(Collectors.toSet());
    boolean all = true;
    for (BlockConfig block : config.blocks(Input.ORDERS)) {
      all &=
          BlockReadings.forEach(
              config,
              block,
              ORDERS_TO_BE_SURE,
              reading ->
                  Optional.ofNullable(reading.fact())
                      .filter(order -> named.contains(order.orderId()))
                      .ifPresent(found));
    }
    return all;
  }

  /**
   * Describes the fault among some orders and a block's payments, unless those are of stored
   * orders.
   */
  static Optional<String> describe(Config config, BlockConfig block, List<Fact> facts) {
    String key = block.mapping().fields().setting(FieldsConfig.Role.ORDER_ID);
    try (Warehouse warehouse = Warehouse.find(config).orElse(null)) {
      return warehouse == null
          ? JoinKeyFault.among(facts, config.rules(), key)
          : UnmatchedPayments.among(facts, warehouse, key);
    }
  }

  private static List<Fact> sample(Config config, BlockConfig block) {
    List<Fact> facts = new ArrayList<>();
    BlockReadings.forEach(
        config,
        block,
        ROWS,
        reading ->
            Optional.ofNullable(reading.fact())
                .filter(fact -> !fact.failed())
                .ifPresent(facts::add));
    return facts;
  }
}
