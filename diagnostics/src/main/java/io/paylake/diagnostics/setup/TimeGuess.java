package io.paylake.diagnostics.setup;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.expression.RowExpression;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Picks the fields for one input's times. */
final class TimeGuess {
  /**
   * A time that typically lies further than this from a row's creation is not that of the payment.
   */
  private static final long LONGEST_PROMPT_LAG = 2 * Times.HOUR;

  private static final long CLOCK_NOISE = 2 * Times.SECOND;

  private final SampledTable table;
  private final SourceTraits traits;
  private final @Nullable SampledColumn key;
  private final List<SampledColumn> times;

  TimeGuess(SampledTable table, SourceTraits traits, @Nullable SampledColumn key) {
    this.table = table;
    this.traits = traits;
    this.key = key;
    this.times =
        table.columns().stream()
            .filter(
                column ->
                    column.isTime() && !column.isCalled(Names.ID + "|phone|mobile|" + Names.MONEY))
            .sorted(Comparator.comparing(column -> column.isCalled(Names.USER + "|birth|product")))
            .toList();
  }

  /**
   * An order was placed once, so a time that all its rows share is preferred to that of each event.
   */
  Optional<SampledColumn> placed() {
    List<SampledColumn> others =
        times.stream()
            .filter(column -> !column.isCalled(Names.PAYING + "|" + Names.LATER))
            .toList();
    return others.stream()
        .min(
            Comparator.comparing(
                    (SampledColumn column) -> column.isCalled(Names.USER + "|birth|product"))
                .thenComparing(column -> key != null && table.variesWithin(key, column) > 0)
                .thenComparing(column -> !column.isCalled(Names.PLACING)))
        .or(() -> times.stream().findFirst());
  }

  /** A payment counts from when it succeeded, which may be long after its row was created. */
  Optional<SampledColumn> paid() {
    Optional<SampledColumn> named =
        first(
            column ->
                column.isCalled(Names.PAYING)
                    && !column.isCalled(Names.STARTING + "|" + Names.LATER));
    if (traits.holdsBoth()) {
      // Taking the order's time for the payment's would call every order paid.
      Optional<SampledColumn> placed = placed();
      return named.or(
          () ->
              first(
                  column ->
                      !Optional.of(column).equals(placed)
                          && !column.isCalled(Names.LATER + "|" + Names.USER)));
    }
    return named
        .or(
            () ->
                first(
                    column ->
                        column.isCalled(Names.SUCCEEDING)
                            && !column.isCalled(Names.LATER)
                            && isPrompt(column)))
        .or(
            () ->
                first(
                    column ->
                        traits.hasStatus()
                            && column.isCalled(Names.UPDATING)
                            && (traits.hasSteps() || isPrompt(column))))
        .or(this::ofEvent)
        .or(() -> first(column -> column.isCalled(Names.PAYING) && !column.isCalled(Names.LATER)))
        .or(this::placed);
  }

  /**
   * An event or a charge that reports a success has its own time, which follows that of its intent.
   */
  private Optional<SampledColumn> ofEvent() {
    return created()
        .flatMap(
            created ->
                first(
                    column ->
                        (traits.hasSteps() || column.isCalled("charge|capture|transaction"))
                            && !column.isCalled(Names.LATER)
                            && table.medianLag(created, column) > CLOCK_NOISE
                            && isPrompt(column)));
  }

  /**
   * Settling may be a provider's word for success, or may be the next day's transfer. Only prompt
   * times tell which.
   */
  Optional<String> doubtOf(SampledColumn paid) {
    return created()
        .filter(
            created ->
                paid.isCalled("settle")
                    && 10
                            * table
                                .lags(created, paid)
                                .filter(lag -> lag > LONGEST_PROMPT_LAG)
                                .count()
                        > paid.filled())
        .map(
            created ->
                "The candidates are %s and %s, which is often hours later."
                    .formatted(created.name(), paid.name()));
  }

  private boolean isPrompt(SampledColumn column) {
    return created()
        .map(created -> table.medianLag(created, column) <= LONGEST_PROMPT_LAG)
        .orElse(true);
  }

  private Optional<SampledColumn> created() {
    return first(column -> column.isCalled(Names.STARTING) && !column.isCalled(Names.USER))
        .or(
            () ->
                first(
                    column ->
                        !column.isCalled(Names.SUCCEEDING + "|" + Names.LATER + "|" + Names.USER)));
  }

  /**
   * Adds the fields that order a record's versions, if it has any.
   *
   * @param identity the column whose rows are versions of one record
   */
  void addVersions(
      Input input,
      SampledColumn time,
      @Nullable SampledColumn identity,
      Map<Role, SampledColumn> picked) {
    Optional<SampledColumn> updated =
        first(
            column ->
                !column.equals(time)
                    && column.isCalled("^(?!.*(status|pay|ship)).*(" + Names.UPDATING + ")"));
    Predicate<SampledColumn> varies =
        column -> identity != null && table.variesWithin(identity, column) > 0;
    if (traits.isChangeLog()) {
      updated.ifPresent(column -> picked.put(Role.CHANGED, column));
    } else if (traits.hasSteps() && (input == Input.PAYMENTS || !varies.test(time))) {
      updated
          .filter(varies)
          .or(
              () ->
                  input == Input.PAYMENTS
                      ? Optional.of(time).filter(varies)
                      : first(column -> column.filled() == time.filled() && varies.test(column)))
          .ifPresent(column -> picked.put(Role.CHANGED, column));
    }
    Optional<SampledColumn> created =
        first(
            column ->
                !column.equals(time)
                    && column.isCalled(Names.STARTING)
                    && !column.isCalled(Names.USER));
    boolean lastModified = time.isCalled(Names.UPDATING);
    // In a file, created has slow payments estimated. That is worth it only where rows are touched
    // long after.
    boolean touched =
        lastModified
            && !traits.hasSteps()
            && created
                .filter(each -> table.lags(each, time).anyMatch(lag -> lag > LONGEST_PROMPT_LAG))
                .isPresent();
    if (input == Input.PAYMENTS
        && (touched
            || (traits.isChangeLog() && (lastModified || picked.containsKey(Role.CHANGED))))) {
      created
          .map(column -> traits.isChangeLog() ? column : onlyIfRefunded(column, time))
          .ifPresent(column -> picked.put(Role.CREATED, column));
    }
  }

  /**
   * Where only a refund touches a row again, the other rows' times are true, and need no estimate.
   */
  private SampledColumn onlyIfRefunded(SampledColumn created, SampledColumn time) {
    for (SampledColumn status : table.columns()) {
      List<String> refunded =
          StatusWord.isStatus(status, false) ? StatusWord.REFUND.in(status) : List.of();
      if (!refunded.isEmpty()
          && table
              .where(row -> !refunded.contains(status.in(row)))
              .lags(created, time)
              .noneMatch(lag -> lag > LONGEST_PROMPT_LAG)) {
        return table.computed(
            "%s ? %s : null"
                .formatted(
                    RowFilter.isOneOf(status, refunded), RowExpression.reference(created.name())),
            created.label());
      }
    }
    return created;
  }

  private Optional<SampledColumn> first(Predicate<SampledColumn> test) {
    return times.stream().filter(test).findFirst();
  }
}
