package io.paylake.analytics.dashboard;

import static io.paylake.analytics.dashboard.RateCards.PAY_RATE;
import static io.paylake.analytics.dashboard.RateCards.SUCCESS_RATE;
import static io.paylake.common.Input.ORDERS;
import static io.paylake.common.Input.PAYMENTS;
import static java.util.Objects.requireNonNull;

import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.config.ConfigException;
import java.util.function.Function;

/** Finds the card that a request names, for the request's period, filters and comparison. */
record Cards(Request request, Moment moment, Period period) {
  private static final long WEEK_WITH_CLOCK_CHANGE = 7 * Times.DAY + Times.HOUR;

  Card named(String name) {
    Scope scope = Scope.of(request, moment, period);
    Card card =
        switch (name) {
          case "now" -> now();
          case "pay-rate" -> compared(scope, ORDERS, PAY_RATE::overTime);
          case "success-rate" -> compared(scope, PAYMENTS, SUCCESS_RATE::overTime);
          case "pay-rate-drivers" -> PAY_RATE.drivers(scope, scope.at(baseline(ORDERS)));
          case "success-rate-drivers" -> SUCCESS_RATE.drivers(scope, scope.at(baseline(PAYMENTS)));
          case "breakdown" -> breakdown(scope, Scope.dimension(request.require("by"), moment));
          case "outcomes" -> compared(scope, ORDERS, OrderCards::outcomes);
          case "amounts" -> compared(scope, ORDERS, OrderCards::amounts);
          case "failures" -> compared(scope, PAYMENTS, OrderCards::failures);
          case "pay-curve" -> compared(scope, ORDERS, PayCurveCard::of);
          case "paying-users" -> compared(scope, ORDERS, OrderCards::payingUsers);
          case "unpaid-users" ->
              compared(scope, ORDERS, OrderCards::users).keeping("unpaid_orders > 0");
          case "user-orders" -> OrderCards.ordersOf(request.require("user"), scope);
          case "hours" -> PipelineCards.hours(scope);
          case "late" -> compared(scope, ORDERS, PipelineCards::late);
          case "rejects" -> PipelineCards.rejects();
          case "changes" -> PipelineCards.changes(scope);
          case "inputs" -> PipelineCards.inputs(scope);
          default -> throw new ConfigException("There is no card \"" + name + "\".");
        };
    return card.sortedBy(request.get("sort"));
  }

  /**
   * Returns what a change is measured from: the week before, or else the time just before. The
   * latter serves if that week is not stored, or would overlap the period.
   */
  TimeSpan baseline(Input input) {
    return isWeekly() ? period.weekBefore(moment.stored(input)) : period.neighbour(-1);
  }

  boolean isWeekly() {
    TimeSpan stored = moment.stored();
    return stored != null
        && period.span().to() - period.span().from() <= WEEK_WITH_CLOCK_CHANGE
        && period.weekBefore(stored).from() >= stored.from();
  }

  private Card now() {
    TimeSpan newest = moment.newestMinutes();
    if (newest == null) {
      throw new ConfigException("The stream's last commit has no open figures.");
    }
    var minutes = new Period(newest, period.zone());
    Scope scope = Scope.of(request, moment, minutes);
    var read = new TimeSpan(newest.from(), requireNonNull(moment.lastCommit()).committedAt());
    return isCompared()
        ? NowCard.of(scope).beside(NowCard.of(scope.at(minutes.weekBefore(read))))
        : NowCard.of(scope);
  }

  private Card breakdown(Scope scope, Dimension by) {
    RateCards rate = by.input() == ORDERS ? PAY_RATE : SUCCESS_RATE;
    return compared(scope, by.input(), each -> rate.by(each, by));
  }

  private Card compared(Scope scope, Input input, Function<Scope, Card> card) {
    return isCompared()
        ? card.apply(scope).beside(card.apply(scope.at(period.weekBefore(moment.stored(input)))))
        : card.apply(scope);
  }

  private boolean isCompared() {
    return request.get("compare") != null;
  }
}
