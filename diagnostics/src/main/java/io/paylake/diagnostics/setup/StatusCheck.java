package io.paylake.diagnostics.setup;

import static io.paylake.common.text.TextTable.count;
import static java.util.Objects.requireNonNull;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Money;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.FieldNames;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.formats.MappedRow;
import io.paylake.formats.row.Slots;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Holds a block's {@code where} against the words in its payments' statuses: failures and refunds
 * must not count, and refunded payments must.
 */
record StatusCheck(Config config, BlockConfig block, DecodedSample sample, CheckFindings findings) {
  void run() {
    List<MappedRow> counted = standing(sample.mappedRows(block));
    SampledTable table = SampledTable.of(counted);
    boolean withOrders =
        config.mayBeAllUnpaid(block)
            || (config.sharesSource(block)
                && config.blocks(Input.ORDERS).stream()
                    .allMatch(each -> each.mapping().where().isEmpty()));
    for (SampledColumn column : table.columns()) {
      if (StatusWord.isStatus(column, withOrders)) {
        checkCounted(column, table, withOrders);
      } else if (!withOrders && StatusWord.isKind(column)) {
        List<String> wrong =
            Stream.concat(
                    StatusWord.REFUND.in(column).stream(), StatusWord.FAILED.in(column).stream())
                .toList();
        if (!wrong.isEmpty()) {
          findings.fail(
              "%s: the rows whose %s is %s count as payments. Leave them out with %1$s.where."
                  .formatted(block.label(), column.name(), InitOptions.list(wrong)));
        }
      }
    }
    block.mapping().where().keySet().stream()
        .filter(field -> !FieldNames.isExpression(field) && !Slots.isMeta(field))
        .forEach(field -> checkLeftOut(field, counted, withOrders));
  }

  /** A time of success shows that a payment was made, even if it has been cancelled since. */
  private void checkCounted(SampledColumn status, SampledTable table, boolean withOrders) {
    boolean chosen =
        block.mapping().where().keySet().stream()
            .flatMap(field -> FieldNames.fieldsOf(field).stream())
            .anyMatch(
                field ->
                    table
                        .named(field)
                        .filter(column -> StatusWord.isStatus(column, withOrders))
                        .isPresent());
    boolean timeTells =
        Names.namesSuccess(requireNonNull(block.mapping().fields().field(Role.TIME)));
    boolean failures =
        !StatusWord.FAILED.in(status).isEmpty()
            || (!timeTells && !chosen && !StatusWord.UNPAID.in(status).isEmpty());
    List<String> paid =
        Stream.concat(StatusWord.SUCCESS.in(status).stream(), StatusWord.REFUND.in(status).stream())
            .toList();
    if (failures || (!chosen && status.values().size() > Math.max(1, paid.size()))) {
      String example =
          StatusWord.SUCCESS.in(status).isEmpty()
              ? ""
              : ", as in {%s: [%s]}"
                  .formatted(InitOptions.quote(status.name()), InitOptions.list(paid));
      findings.add(
          "%s: %s is one of %s, and all of them count as paid. Keep those that succeeded with %1$s.where%s."
              .formatted(block.label(), status.name(), InitOptions.list(status.values()), example),
          failures && !chosen);
    }
  }

  /**
   * Looks for left-out rows that say "paid" or "refunded", and are all that shows their order's
   * payment.
   */
  private void checkLeftOut(String field, List<MappedRow> counted, boolean withOrders) {
    Set<String> paid =
        counted.stream().map(row -> row.fact().orderId()).collect(Collectors.toSet());
    List<MappedRow> all =
        sample.mappedRows(block.withMapping(block.mapping().withoutCondition(field)));
    SampledColumn status =
        SampledTable.of(all)
            .named(field)
            .filter(column -> StatusWord.isStatus(column, withOrders))
            .orElse(null);
    for (String value : status == null ? List.<String>of() : status.values()) {
      List<Fact> rows =
          all.stream()
              .filter(row -> value.equals(row.values().get(field)))
              .map(MappedRow::fact)
              .toList();
      long lost =
          rows.stream()
              .filter(
                  row ->
                      !paid.contains(row.orderId())
                          && (row.amount() > 0 || row.amount() == Money.ABSENT))
              .count();
      if (EnumSet.of(StatusWord.SUCCESS, StatusWord.REFUND).contains(StatusWord.of(value))
          && 2 * lost > rows.size()) {
        findings.warn(
            "%s.where leaves out the rows whose %s is %s, and %s of their orders have no other payment. A payment that was refunded or settled later was still paid."
                .formatted(block.label(), field, InitOptions.quote(value), count(lost)));
      }
    }
  }

  /** Returns the first row of each payment. Its later states change nothing. */
  private static List<MappedRow> standing(List<MappedRow> rows) {
    Set<List<String>> seen = new HashSet<>();
    return rows.stream()
        .filter(
            row ->
                row.fact().secondaryId() == null
                    || seen.add(List.of(row.fact().orderId(), row.fact().secondaryId())))
        .toList();
  }
}
