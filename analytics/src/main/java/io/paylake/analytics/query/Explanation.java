package io.paylake.analytics.query;

import io.paylake.common.Outcome;
import io.paylake.common.PaylakeException;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.Config;
import io.paylake.common.config.Durations;
import io.paylake.common.text.TextTable;
import io.paylake.warehouse.views.Dialect;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that the warehouse holds about one order id, for a person to read. */
public record Explanation(Database database, String orderId, PrintWriter out) {
  private static final int MOST_ROWS = 50;

  public void print() {
    List<ResultRow> orders = find("* FROM orders WHERE order_id = ? ORDER BY order_time");
    List<ResultRow> payments = attempts("payments", "");
    List<ResultRow> failures = attempts("failed_payments", "failure, ");
    List<ResultRow> late =
        find(
            """
            stream, event_time, payment_id, amount, CASE WHEN failed THEN coalesce(failure, 'yes') END AS failed, origin, version_time, watermark AS watermark_then,
            source_partition || '@' || source_offset AS read_at, applied_by
            FROM late_records WHERE order_id = ? ORDER BY event_time""");
    List<ResultRow> conflicts =
        find(
            """
            stream, event_time, user_id, payment_id, amount, currency, written_by, reason
            FROM rejects WHERE order_id = ? ORDER BY event_time""");
    if (Stream.of(orders, payments, failures, late, conflicts).allMatch(List::isEmpty)) {
      throw new PaylakeException(
          ("The warehouse holds nothing about the order \"%s\". An order is stored once its window"
                  + " has closed (see \"paylake status\"); one that could not be read is in rejects.")
              .formatted(orderId));
    }
    orders.forEach(this::printOrder);
    if (orders.isEmpty()) {
      out.println("No order " + orderId + " is stored.");
    }
    printRows(
        "Failed attempts", failures, "in the window", failure -> counts(failure, null, orders));
    printRows(
        "Payments",
        payments,
        "counts",
        payment -> counts(payment, (String) payment.get("currency"), orders));
    printLogs(late, conflicts);
  }

  private List<ResultRow> attempts(String table, String ownColumns) {
    String dimensions =
        database.settings().paymentDimensions().stream()
            .map(name -> Dialect.DUCKDB.name(name) + ", ")
            .collect(Collectors.joining());
    return find(
        """
        payment_id, pay_time, amount, currency, %s corrected_by AS inserted_by,
        concat_ws(', ', version_kind, CASE WHEN pay_time_estimated THEN 'time estimated' END) AS version
        FROM %s WHERE order_id = ? ORDER BY pay_time, payment_id"""
            .formatted(dimensions + ownColumns, table));
  }

  private void printLogs(List<ResultRow> late, List<ResultRow> conflicts) {
    printRows(
        "Records that went through reconcile",
        late,
        "state",
        row ->
            row.get("applied_by") != null
                ? "applied"
                : isDeferred(row) ? "to be looked up" : "pending");
    printRows(
        "Conflicting copies",
        conflicts.stream().filter(row -> !isDeleted(row)).toList(),
        "state",
        row -> "rejected");
    printRows(
        "Deleted",
        conflicts.stream().filter(Explanation::isDeleted).toList(),
        "state",
        row -> "kept out");
    if (late.stream().anyMatch(row -> row.get("applied_by") == null && !isDeferred(row))) {
      out.println(
          "\nPending records may change this. \"paylake reconcile\" applies them once their hour is sealed.");
    }
  }

  private static boolean isDeleted(ResultRow reject) {
    return reject.text("reason").equals(Reject.DELETED);
  }

  private static boolean isDeferred(ResultRow late) {
    return late.text("origin").equals("update");
  }

  /** Says which of the order's versions is stored, if it has versions. */
  private static String version(ResultRow order, long deadline) {
    if (order.get("version_time") == null) {
      return "";
    }
    String kind = order.text("version_kind").replace("transition", "update");
    return "the %s of %s, %s"
        .formatted(
            kind,
            order.text("version_time"),
            order.time("version_time") <= deadline
                ? "its last up to the deadline"
                : "since none is known from before the deadline");
  }

  private static String outcome(ResultRow order) {
    if (order.get("outcome") == null) {
      return "unknown, since it was stored before failed attempts were kept";
    }
    String outcome = order.text("outcome");
    boolean unsure =
        order.flag("version_cancelled")
            && !order.flag("paid_in_time")
            && !outcome.equals(Outcome.CANCELLED.label());
    return outcome
        + (unsure ? "; it was cancelled, but is not known to have been by the deadline" : "");
  }

  private List<ResultRow> find(String select) {
    return database.rows("SELECT " + select + " LIMIT " + (MOST_ROWS + 1), orderId);
  }

  private void printOrder(ResultRow order) {
    Rules rules = database.settings().rules();
    long time = order.time("order_time");
    boolean paid = order.flag("paid_in_time");
    out.println("Order " + orderId + (paid ? " was paid in time." : " was not paid in time."));
    line("outcome", outcome(order));
    line("placed", order.text("order_time"));
    line("user", order.text("user_id"));
    line("amount", order.text("amount") + " " + order.text("currency"));
    database.settings().orderDimensions().forEach(name -> line(name, order.text(name)));
    line("deadline", local(time + rules.windowMillis()));
    line("version", version(order, time + rules.windowMillis()));
    line("paid when", Config.spelling(rules.paidWhen()));
    line("paid amount", order.text("paid_amount"));
    if (order.get("pay_time") != null) {
      String after = seconds(Math.max(0, order.time("pay_time") - time));
      String payment = order.get("payment_id") == null ? "a payment" : order.text("payment_id");
      line("decided by", payment + " after " + after);
    }
    if (order.flag("pay_time_estimated")) {
      line("estimated", "a payment's row was seen only long after, so its creation time is used");
    }
    Instant hour = Instant.ofEpochMilli(Times.hourOf(time));
    database
        .lines("SELECT state FROM hours WHERE hour = ?", hour)
        .forEach(state -> line("its hour", state));
    String run = order.text("corrected_by");
    List<String> when =
        database.lines("SELECT DISTINCT written_at FROM corrections WHERE run_id = ?", run);
    line(
        "written by",
        run.isEmpty() ? "the stream" : run + (when.isEmpty() ? "" : " at " + when.get(0)));
  }

  /** Judges a payment against the order of this id that is nearest in time. */
  private String counts(ResultRow payment, @Nullable String currency, List<ResultRow> orders) {
    Rules rules = database.settings().rules();
    long time = payment.time("pay_time");
    ResultRow order =
        orders.stream()
            .reduce((a, b) -> b.time("order_time") - rules.skewMillis() <= time ? b : a)
            .orElse(null);
    if (order == null) {
      return "no: there is no order";
    }
    long after = time - order.time("order_time");
    return switch (rules.eligibility(after, (String) order.get("currency"), currency)) {
      case COUNTS -> "yes";
      case AFTER_DEADLINE -> "no: " + seconds(after - rules.windowMillis()) + " after the deadline";
      case BEFORE_ORDER ->
          "no: %s before the order, and clock-skew is %s"
              .formatted(seconds(-after), Durations.format(rules.skewMillis()));
      case OTHER_CURRENCY -> "no: another currency";
    };
  }

  private void printRows(
      String title, List<ResultRow> rows, String header, Function<ResultRow, String> remark) {
    if (rows.isEmpty()) {
      return;
    }
    var headers = new ArrayList<>(rows.get(0).columns());
    headers.add(header);
    var table = new TextTable(headers.toArray(String[]::new));
    for (ResultRow row : rows.subList(0, Math.min(rows.size(), MOST_ROWS))) {
      var cells = new ArrayList<>(row.texts());
      cells.add(remark.apply(row));
      table.row(cells.toArray());
    }
    out.println("\n" + title + (rows.size() > MOST_ROWS ? " (the first " + MOST_ROWS + ")" : ""));
    table.print(out);
  }

  private void line(String label, String value) {
    if (!value.isBlank()) {
      out.printf("  %-12s %s%n", label, value.strip().replaceAll("\\p{Cc}", " "));
    }
  }

  private String local(long time) {
    var zone = database.settings().timeZone();
    return Values.text(Instant.ofEpochMilli(time).atZone(zone).toOffsetDateTime());
  }

  private static String seconds(long millis) {
    return BigDecimal.valueOf(millis, 3).stripTrailingZeros().toPlainString() + "s";
  }
}
