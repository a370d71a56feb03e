package io.paylake.diagnostics.setup;

import static io.paylake.common.text.TextTable.count;

import io.paylake.common.Fact;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.FieldNames;
import io.paylake.formats.MappedRow;
import io.paylake.formats.SourceRows;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds a condition on the orders that drops the unpaid ones, and so makes the pay rate too high.
 */
record OrderFilterCheck(BlockConfig block, DecodedSample sample, PaidOrders paid) {
  /** Rows that never were a customer's order may rightly be left out. */
  private static final String NO_ORDER = "draft|cart|test|trash|quote|fraud|spam";

  List<String> faults() {
    List<String> conditions =
        block.mapping().where().keySet().stream()
            .filter(field -> !SourceRows.TABLE.contains(field))
            .toList();
    if (conditions.isEmpty()) {
      return List.of();
    }
    Collection<MappedRow> kept = firstOfEach(sample.mappedRows(block)).values();
    return conditions.stream().flatMap(condition -> faultOf(condition, kept).stream()).toList();
  }

  private Optional<String> faultOf(String condition, Collection<MappedRow> kept) {
    List<String> fields = FieldNames.fieldsOf(condition);
    Map<String, MappedRow> others =
        firstOfEach(
            sample.mappedRows(block.withMapping(block.mapping().withoutCondition(condition))));
    kept.forEach(row -> others.remove(row.fact().orderId()));
    List<MappedRow> dropped =
        others.values().stream()
            .filter(
                row ->
                    paid.covers(row.fact())
                        && fields.stream()
                            .noneMatch(
                                field ->
                                    Names.matches(field, NO_ORDER)
                                        || Names.matches(
                                            row.values().getOrDefault(field, ""), NO_ORDER)))
            .toList();
    List<MappedRow> unpaid = dropped.stream().filter(row -> !paid.isPaid(row.fact())).toList();
    List<Fact> judged = kept.stream().map(MappedRow::fact).filter(paid::covers).toList();
    long keptPaid = judged.stream().filter(paid::isPaid).count();
    boolean onOutcome =
        fields.stream()
            .anyMatch(field -> Names.matches(field, "status|state$|cancel|状态|" + Names.PAYING));
    boolean skews =
        50 * unpaid.size() > judged.size()
            && (double) unpaid.size() / dropped.size() > 1.3 - (double) keptPaid / judged.size();
    if (!skews || !(onOutcome || (20 * keptPaid >= 19L * judged.size() && unpaid.size() > 1))) {
      return Optional.empty();
    }
    return Optional.of(
        ("%s.where drops unpaid orders, so the pay rate would be too high: its condition on %s leaves out %s sampled orders, and %s of them have no payment,"
                + " such as \"%s\". Remove it. An order counts whatever becomes of it.")
            .formatted(
                block.label(),
                String.join(", ", fields),
                count(dropped.size()),
                count(unpaid.size()),
                unpaid.get(0).fact().orderId()));
  }

  private static Map<String, MappedRow> firstOfEach(List<MappedRow> rows) {
    Map<String, MappedRow> byId = new LinkedHashMap<>();
    rows.forEach(row -> byId.putIfAbsent(row.fact().orderId(), row));
    return byId;
  }
}
