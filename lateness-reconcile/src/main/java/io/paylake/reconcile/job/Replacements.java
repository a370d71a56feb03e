package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Verdict;
import io.paylake.common.Version;
import io.paylake.common.answer.Precedence;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Pairs each record that stands with those of its order id that have just given way to it. */
final class Replacements {

  private final Map<Fact, ReconcileRecord> storedByContent = new HashMap<>();
  private final Map<List<Object>, Fact> exports = new HashMap<>();
  private final Map<List<Object>, CorrectedFile> correctedFiles = new HashMap<>();
  private @Nullable Verdict storedOrder;
  private String orderId = "";

  /** Takes a repeat. The matcher gives those of an order id just before the records that stand. */
  void gaveWay(ReconcileRecord repeat) {
    Fact fact = repeat.fact();
    if (!fact.orderId().equals(orderId)) {
      orderId = fact.orderId();
      storedOrder = null;
      storedByContent.clear();
      exports.clear();
    }
    if (repeat.source() == RecordSource.STORED) {
      storedByContent.put(fact.withVersion(Version.EVENT), repeat);
      storedOrder = repeat.before() != null ? repeat.before() : storedOrder;
    }
    if (fact.version().kind() == Version.Kind.EXPORT && fact.version().file().number() > 0) {
      exports.put(List.of(fact.input(), fact.failed(), fact.time(), fact.version().file()), fact);
    }
  }

  /** Takes a record that stands, and returns the stored one with equal values that it replaces. */
  @Nullable ReconcileRecord stands(ReconcileRecord record) {
    Fact fact = record.fact();
    if (!fact.orderId().equals(orderId)) {
      return null;
    }
    for (Fact older : exports.values()) {
      if (older.input() == fact.input()
          && older.failed() == fact.failed()
          && older.time() == fact.time()
          && (fact instanceof Order || Objects.equals(older.secondaryId(), fact.secondaryId()))
          && fact.version().kind() == Version.Kind.EXPORT
          && older.version().file().number() < fact.version().file().number()) {
        CorrectedFile corrected = CorrectedFile.of(older, fact);
        correctedFiles.merge(corrected.key(), corrected, CorrectedFile::merge);
      }
    }
    return record.source().isPending()
        ? storedByContent.get(fact.withVersion(Version.EVENT))
        : null;
  }

  /**
   * Returns the stored row of an order that stands: its own, or that of the version it replaces.
   */
  @Nullable Verdict rowBefore(ReconcileRecord order) {
    Verdict replaced = storedOrder;
    boolean replaces =
        replaced != null
            && order.fact().orderId().equals(orderId)
            && Precedence.inSameSecond(replaced.order(), order.fact());
    return order.before() == null && replaces ? replaced : order.before();
  }

  Collection<CorrectedFile> correctedFiles() {
    return correctedFiles.values();
  }
}
