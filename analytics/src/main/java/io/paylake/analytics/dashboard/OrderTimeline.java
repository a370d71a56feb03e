package io.paylake.analytics.dashboard;

import io.paylake.analytics.query.OrderHistory;
import io.paylake.analytics.query.ResultRow;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;

/** What {@code explain} knows of an order, as events in the order of time. */
final class OrderTimeline {
  static final List<String> COLUMNS = List.of("time", "event", "result", "detail");

  private OrderTimeline() {}

  static List<ResultRow> of(OrderHistory.Found found, ZoneId zone) {
    List<ResultRow> events = new ArrayList<>();
    for (OrderHistory.StoredOrder order : found.orders()) {
      events.add(event(order.time(), zone, "Order placed", "", ""));
    }
    found
        .sections()
        .forEach(section -> section.rows().forEach(row -> events.add(eventOf(row, section, zone))));
    for (OrderHistory.StoredOrder order : found.orders()) {
      events.add(
          event(
              order.deadline(), zone, "Deadline", "outcome: " + order.facts().get("outcome"), ""));
    }
    events.sort(Comparator.comparingLong(event -> event.time("time")));
    return events;
  }

  private static ResultRow eventOf(ResultRow row, OrderHistory.Section section, ZoneId zone) {
    String last = row.columns().get(row.columns().size() - 1);
    var detail = new StringJoiner(", ");
    for (String column : row.columns()) {
      if (!column.equals(last)
          && !column.equals(section.timeColumn())
          && !row.text(column).isEmpty()) {
        detail.add(column + " " + row.text(column));
      }
    }
    return event(
        row.time(section.timeColumn()),
        zone,
        section.noun(),
        last + ": " + row.text(last),
        detail.toString());
  }

  private static ResultRow event(
      long time, ZoneId zone, String event, String result, String detail) {
    return new ResultRow(
        COLUMNS,
        List.of(Instant.ofEpochMilli(time).atZone(zone).toOffsetDateTime(), event, result, detail));
  }
}
