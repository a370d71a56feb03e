package io.paylake.analytics.dashboard;

import static io.paylake.analytics.dashboard.Card.share;
import static io.paylake.analytics.dashboard.RateCards.PAY_RATE;
import static java.util.stream.Collectors.joining;

import io.paylake.common.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The cards about outcomes, money and users. */
final class OrderCards {
  private OrderCards() {}

  /** An unpaid order that an earlier version stored has no outcome. */
  static Card outcomes(Scope scope) {
    List<String> counts =
        Stream.of(Outcome.values())
            .map(each -> "coalesce(sum(%s), 0)".formatted(each.countColumn()))
            .toList();
    List<String> figures = new ArrayList<>(List.of("sum(orders) AS orders"));
    Stream.of(Outcome.values())
        .forEach(each -> figures.add(counts.get(figures.size() - 1) + " AS " + each.countColumn()));
    figures.add(
        counts.stream().collect(joining("\n    - ", "sum(orders) - ", " AS unknown_orders")));
    return PAY_RATE.overTime(scope, figures);
  }

  /** Gives each currency a row without a step, for the whole period, and one for each step. */
  static Card amounts(Scope scope) {
    return Card.of(
        List.of(PAY_RATE.subquery(scope)),
        List.of(Dimension.CURRENCY.alias() + " AS currency", scope.stepOfMinute() + " AS step"),
        List.of(
            "sum(orders) AS orders",
            "sum(paid_orders) AS paid_orders",
            "sum(amount) AS amount",
            "sum(paid_amount) AS paid_amount"),
        PAY_RATE.from(scope) + "\nGROUP BY currency, ROLLUP (step)",
        "step NULLS FIRST, orders DESC, currency");
  }

  static Card failures(Scope scope) {
    Subquery codes =
        new RecordSubqueries(scope)
            .failures()
            .select(scope.name("codes"), "failure, count(*) AS failed", "\nGROUP BY failure");
    return Card.of(
        List.of(codes),
        List.of("failure"),
        List.of("failed", share("failed", "sum(failed) OVER ()") + " AS share"),
        "FROM " + codes.name(),
        "failed DESC, failure");
  }

  /** Distinct users do not add up, so they are counted from {@code orders}. */
  private static Subquery buyers(Scope scope) {
    return new RecordSubqueries(scope)
        .orders()
        .select(
            scope.name("buyers"),
            "user_id, count(*) AS placed, count(*) FILTER (NOT paid_in_time) AS unpaid",
            "\nGROUP BY user_id");
  }

  static Card payingUsers(Scope scope) {
    Subquery buyers = buyers(scope);
    return Card.of(
        List.of(buyers),
        List.of(),
        List.of(
            "count(user_id) AS users",
            "count(user_id) FILTER (unpaid < placed) AS paying_users",
            "coalesce(sum(placed) FILTER (user_id IS NULL), 0) AS orders_without_user"),
        "FROM " + buyers.name(),
        "users");
  }

  static Card users(Scope scope) {
    Subquery buyers = buyers(scope);
    return Card.of(
        List.of(buyers),
        List.of("user_id"),
        List.of(
            "unpaid AS unpaid_orders",
            "placed AS orders",
            share("unpaid", "placed") + " AS share_unpaid"),
        "FROM %s WHERE user_id IS NOT NULL".formatted(buyers.name()),
        "unpaid_orders DESC, user_id");
  }

  static Card ordersOf(String user, Scope scope) {
    List<String> keys = List.of("order_id", "order_time");
    List<String> figures = List.of("amount", "currency", "outcome", "pay_time");
    Subquery own =
        new RecordSubqueries(scope)
            .orders()
            .select(
                "own_orders",
                String.join(", ", keys) + ", " + String.join(", ", figures),
                " AND user_id" + Scope.equalTo(user));
    return Card.of(List.of(own), keys, figures, "FROM own_orders", "order_time DESC, order_id");
  }
}
