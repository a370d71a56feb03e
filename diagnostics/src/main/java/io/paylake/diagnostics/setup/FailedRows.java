package io.paylake.diagnostics.setup;

import io.paylake.common.config.FieldNames;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.expression.RowExpression;
import io.paylake.formats.mapping.ValueShapes;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out which of the rows that are no payments are failed attempts, and where they say why. */
final class FailedRows {
  private static final String FAULT = "(^|_)(fail|err|declin|refus|reject)[a-z]*";
  private static final List<String> CODE_NAMES =
      List.of(
          FAULT + "_?(reason_)?code$|(失败|错误)代?码",
          FAULT + "(_reason|_type)?$|(^|_)(reason(_code)?|status_(detail|reason))$|失败原因",
          "(^|_)(resp(onse)?|result)_?code$",
          FAULT + "_(message|msg|desc[a-z]*)$");
  private static final String EVENT_TIME = "attempt|^(event_)?(time(stamp)?|date|ts)$";
  private static final String NO_CODE = "refund|cancel|dispute|network_advice|退款";
  private static final String YES_OR_NO = "(?i)true|false|[01yn]|yes|no";

  /** An event's name may leave out what has failed, or call it by any word for a payment. */
  private static final String ANY_PAYMENT = "|pay|payment|charge|transaction|trade";

  private final RowFilter ownRows;
  private final RowFilter paid;
  private final FieldGuess guess;
  private final SourceTraits traits;
  private final ValueShapes shapes = new ValueShapes();

  /**
   * Takes two stages of a drafted {@code where}.
   *
   * @param ownRows the conditions that say what a row is, and not how it ended
   * @param paid all the conditions
   */
  FailedRows(RowFilter ownRows, RowFilter paid, FieldGuess guess, SourceTraits traits) {
    this.ownRows = ownRows.copy();
    this.paid = paid;
    this.guess = guess;
    this.traits = traits;
    OwnRows.leaveOutRefunds(this.ownRows, guess.column(Role.AMOUNT));
  }

  Optional<SetbackDraft> draft() {
    return Stream.of(events(), statuses(), failureFields())
        .flatMap(markers -> markers)
        .flatMap(marker -> draft(marker).stream())
        .findFirst();
  }

  /**
   * A source may report one failure in two events, and those of other things beside them. The one
   * that counts is of the kept successes' subject.
   */
  private Stream<Marker> events() {
    return ownRows.listed().entrySet().stream()
        .flatMap(
            kept ->
                ownRows.without(kept.getKey()).kept().named(kept.getKey()).stream()
                    .flatMap(
                        column -> {
                          List<String> subjects =
                              kept.getValue().stream().map(FailedRows::subjectOf).toList();
                          List<String> failed =
                              column.values().stream().filter(StatusWord::isFailure).toList();
                          List<String> general =
                              failed.stream()
                                  .filter(value -> subjectOf(value).matches(ANY_PAYMENT))
                                  .map(FailedRows::subjectOf)
                                  .limit(1)
                                  .toList();
                          return Stream.of(subjects, general)
                              .flatMap(
                                  wanted ->
                                      Marker.of(
                                          column,
                                          value ->
                                              failed.contains(value)
                                                  && wanted.contains(subjectOf(value))));
                        }));
  }

  /** Returns what an event is about: that is payment_intent for payment_intent.payment_failed. */
  private static String subjectOf(String event) {
    return Names.words(event).replaceFirst("(_async)?(_payment(?=_))?_?[^_]*$", "");
  }

  /**
   * A second status may be that of a notification or an export, which fails while the payment is
   * pending.
   */
  private Stream<Marker> statuses() {
    List<SampledColumn> statuses =
        ownRows.kept().columns().stream()
            .filter(
                column ->
                    !ownRows.reads(column)
                        && (paid.reads(column) || StatusWord.isStatus(column, traits.holdsBoth())))
            .sorted(Comparator.comparing(column -> !paid.reads(column)))
            .toList();
    boolean oneDecides = statuses.stream().anyMatch(paid::reads);
    return statuses.stream()
        .filter(
            column ->
                paid.reads(column)
                    || (!StatusWord.SUCCESS.in(column).isEmpty()
                        && (!oneDecides || column.isCalled("result|outcome|" + Names.PAYING))))
        .flatMap(
            column ->
                Marker.of(
                    column,
                    value ->
                        value.matches(YES_OR_NO)
                            ? deniesSuccess(column, value)
                            : StatusWord.isFailure(value)));
  }

  /** "Not paid" is no failure, and nor is "no success" in a row that may still turn into one. */
  private boolean deniesSuccess(SampledColumn flag, String value) {
    SampledColumn id = guess.column(Role.PAYMENT_ID);
    return flag.isCalled("(^|_)succe[a-z]*$")
        && !value.matches(StatusWord.YES)
        && !traits.isChangeLog()
        && (id == null || ownRows.kept().variesWithin(id, flag) == 0);
  }

  private Stream<Marker> failureFields() {
    return ownRows.kept().columns().stream()
        .filter(
            column ->
                paid.requires(PaymentRows.isAbsent(column)) && !column.mostlyMatches(YES_OR_NO))
        .map(Marker::filled);
  }

  private Optional<SetbackDraft> draft(Marker marker) {
    RowFilter condition = conditionOf(marker);
    SampledColumn order = guess.column(Role.ORDER_ID);
    SampledColumn time = guess.column(Role.TIME);
    if (order == null || time == null) {
      return Optional.empty();
    }
    FieldNames.fieldsOf(order.name()).forEach(field -> requireWhereItLacks(condition, field));
    if (condition.passing().isEmpty()
        || paid.passing().stream().anyMatch(row -> condition.passes(row) && has(row, time))) {
      return Optional.empty();
    }
    Map<Role, SampledColumn> fields = new EnumMap<>(Role.class);
    codeIn(condition.kept(), marker).ifPresent(column -> fields.put(Role.FAILURE, column));
    var draft = new SetbackDraft(condition, fields, null);
    return Optional.of(
        addTimes(fields, marker, condition, time)
            ? draft
            : draft.withheld(
                "Failed rows have no %s, and would be rejected. Name a field that says when they failed as fields.changed."
                    .formatted(time.name())));
  }

  /**
   * Adds the fields that date the failed rows with no time of payment, and returns whether all are
   * dated then. A time of update comes second, since it may be that of a later touch.
   */
  private boolean addTimes(
      Map<Role, SampledColumn> fields, Marker marker, RowFilter condition, SampledColumn time) {
    List<Map<String, String>> undated =
        condition.passing().stream().filter(row -> !has(row, time)).toList();
    if (undated.isEmpty()) {
      return true;
    }
    SampledTable failed = condition.kept();
    SampledTable own = ownRows.without(marker.column().name()).kept();
    boolean mayChoose = !traits.isChangeLog() && !FieldNames.isExpression(time.name());
    Optional<SampledColumn> ofFailure = timeOfAll(failed.rows(), failed, FAULT + "|失败");
    if (mayChoose && ofFailure.isPresent()) {
      fields.put(Role.TIME, marker.choose(ofFailure.get(), time, own));
      return true;
    }
    SampledColumn changed = guess.column(Role.CHANGED);
    SampledColumn created = traits.isChangeLog() ? guess.column(Role.CREATED) : null;
    if (!undated.stream().allMatch(row -> has(row, changed) || has(row, created))) {
      Optional<SampledColumn> other =
          Stream.of(FAULT + "|失败", Names.UPDATING, Names.STARTING + "|" + EVENT_TIME)
              .flatMap(name -> timeOfAll(undated, failed, name).stream())
              .findFirst();
      if (other.isEmpty() || (changed != null && !changed.name().equals(time.name()))) {
        return false;
      }
      if (mayChoose
          && !other.get().isCalled(Names.UPDATING)
          && failed.rows().stream().allMatch(row -> has(row, other.get()))) {
        fields.put(Role.TIME, marker.choose(other.get(), time, own));
        return true;
      }
      fields.put(Role.CHANGED, marker.restrict(other.get(), own));
    }
    if (!traits.isChangeLog()) {
      timeOfAll(undated, failed, Names.STARTING)
          .ifPresent(column -> fields.put(Role.CREATED, column));
    }
    return true;
  }

  /** Repeats the other conditions, except one on a field that states the outcome once more. */
  private RowFilter conditionOf(Marker marker) {
    RowFilter condition = ownRows.without(marker.column().name());
    List<Map<String, String>> marked = ownRows.all().rows().stream().filter(marker::marks).toList();
    for (String field : ownRows.listed().keySet()) {
      if (!field.equals(marker.column().name())
          && marked.stream().map(row -> row.getOrDefault(field, "")).anyMatch(StatusWord::isFailure)
          && marked.stream()
              .noneMatch(
                  row -> ownRows.listed().getOrDefault(field, List.of()).contains(row.get(field)))
          && ownRows.reads(marker.column())) {
        condition = condition.without(field);
      }
    }
    marker.addTo(condition);
    return condition;
  }

  /** An attempt that names no order would be rejected. */
  private static void requireWhereItLacks(RowFilter condition, String field) {
    if (!condition.passing().stream().allMatch(row -> row.containsKey(field))) {
      condition.require(RowExpression.reference(field) + " != null", row -> row.containsKey(field));
    }
  }

  private Optional<SampledColumn> timeOfAll(
      List<Map<String, String>> rows, SampledTable failed, String name) {
    return failed.first(
        column ->
            column.isTime()
                && column.isCalled(name)
                && !column.isCalled(Names.USER)
                && !FieldNames.isExpression(column.name())
                && rows.stream().allMatch(row -> has(row, column)));
  }

  private static Optional<SampledColumn> codeIn(SampledTable failed, Marker marker) {
    return CODE_NAMES.stream()
        .flatMap(
            name ->
                failed.columns().stream()
                    .filter(column -> column.isCalled(name))
                    .sorted(Comparator.comparingInt(column -> -column.filled())))
        .filter(
            column ->
                !column.isCalled(NO_CODE)
                    && !column.isTime()
                    && !column.mostlyMatches("(?i)true|false")
                    && (marker.values().isEmpty() || !column.name().equals(marker.column().name())))
        .findFirst();
  }

  private boolean has(Map<String, String> row, @Nullable SampledColumn column) {
    return column != null && !shapes.isPlaceholder(column.in(row));
  }
}
