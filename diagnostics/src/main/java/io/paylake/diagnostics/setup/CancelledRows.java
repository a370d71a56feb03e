package io.paylake.diagnostics.setup;

import io.paylake.common.config.FieldNames;
import io.paylake.common.config.FieldsConfig.Role;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out which rows of the orders show a cancellation, and when that was made. */
record CancelledRows(SampledTable table, FieldGuess guess, SourceTraits traits) {
  private static final String CANCELLING = "cancel|storn|annul|batal|取消|キャンセル|취소";
  private static final String NOT_YET =
      "request|pending|wait|fail|reject|den(y|ied)|partial|(^|_)(un|not_?|non_?)cancel|able|permintaan|pengajuan|申请|中$";
  private static final String OF_A_PART =
      "ship|deliver|fulfil|refund|return|item|line|subscri|invoice|pengembalian|" + Names.PAYING;

  Optional<SetbackDraft> draft() {
    return Stream.of(
            statuses(), flags(), cancelTimes().filter(this::isNullUnlessSet).map(Marker::filled))
        .flatMap(markers -> markers)
        .findFirst()
        .map(this::draft);
  }

  private static boolean saysCancelled(String text) {
    return Names.matches(text, CANCELLING) && !Names.matches(text, NOT_YET + "|" + OF_A_PART);
  }

  private Stream<Marker> statuses() {
    return table.columns().stream()
        .filter(
            column ->
                (StatusWord.isStatus(column, false) || StatusWord.isKind(column))
                    && !column.isCalled(OF_A_PART + "|" + CANCELLING))
        .flatMap(column -> Marker.of(column, CancelledRows::saysCancelled));
  }

  private Stream<Marker> flags() {
    return table.columns().stream()
        .filter(column -> column.isCalled("^(is_)?cancel(l?ed)?$"))
        .flatMap(column -> Marker.of(column, value -> value.matches(StatusWord.YES)));
  }

  /** A time that every row has is a deadline for cancelling. */
  private Stream<SampledColumn> cancelTimes() {
    return table.columns().stream()
        .filter(
            column ->
                column.isTime()
                    && saysCancelled(column.label())
                    && !column.isCalled("auto|before|until|deadline|(^|_)by($|_)")
                    && column.filled() < table.rows().size()
                    && !FieldNames.isExpression(column.name()));
  }

  private boolean isNullUnlessSet(SampledColumn time) {
    return table.rows().stream().filter(row -> !time.in(row).isEmpty()).count() == time.filled();
  }

  private SetbackDraft draft(Marker marker) {
    var condition = new RowFilter(table);
    marker.addTo(condition);
    var draft = new SetbackDraft(condition, Map.of(), null);
    if (traits.isChangeLog() || guess.column(Role.CHANGED) != null) {
      return draft;
    }
    return Stream.concat(
            cancelTimes(),
            table.columns().stream()
                .filter(
                    column ->
                        column.isTime()
                            && column.isCalled(Names.UPDATING)
                            && !FieldNames.isExpression(column.name())))
        .filter(
            time ->
                rowsAreVersions(marker)
                    && condition
                        .kept()
                        .named(time.name())
                        .filter(each -> each.filled() == condition.passing().size())
                        .isPresent())
        .findFirst()
        .map(
            time ->
                new SetbackDraft(
                    condition, Map.of(Role.CHANGED, marker.restrict(time, table)), null))
        .orElseGet(
            () ->
                draft.withheld(
                    "Without fields.changed, no order is known to be cancelled by its deadline, and the hours with such orders would be flagged as estimated."));
  }

  /**
   * With {@code changed}, an order's last row stands, which in an export of line items may be a
   * blank one.
   */
  private boolean rowsAreVersions(Marker marker) {
    SampledColumn id = guess.column(Role.ORDER_ID);
    return id != null
        && table.first(column -> column.isCalled("line_?item|(^|_)sku")).isEmpty()
        && table.groupedBy(id).values().stream()
            .allMatch(
                rows -> rows.stream().map(marker.column()::in).distinct().count() == rows.size());
  }
}
