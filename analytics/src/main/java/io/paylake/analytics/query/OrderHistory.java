package io.paylake.analytics.query;

import io.paylake.common.Outcome;
import io.paylake.common.PaylakeException;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.Config;
import io.paylake.common.config.Durations;
import io.paylake.warehouse.views.Dialect;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that the warehouse holds about one order id, with what each record means for it. */
public record OrderHistory(Database database, String orderId) {
  static final int MOST_ROWS = 50;

  /** All that is known. There is more than one order if the id was used again. */
  public record Found(List<StoredOrder> orders, List<Section> sections, boolean hasPending) {}

  /** An order, and by their labels the facts that it has. */
  public record StoredOrder(
      long time, long deadline, boolean paidInTime, Map<String, String> facts) {}

  /**
   * Records of one kind. The last column of each says what came of it.
   *
   * @param noun what one of them is called
   * @param cut whether there are more
   */
  public record Section(
      String title, String noun, String timeColumn, List<ResultRow> rows, boolean cut) {}

  /** Throws {@link NotFound} if the warehouse holds nothing about the id. */
  public Found read() {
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
      throw new NotFound(
          ("The warehouse holds nothing about the order \"%s\". An order is stored once its window"
                  + " has closed (see \"paylake status\"); one that could not be read is in rejects.")
              .formatted(orderId));
    }
    List<Section> sections = new ArrayList<>();
    sections.add(
        section(
            "Failed attempts",
            "Failed attempt",
            "pay_time",
            remarked(failures, "in the window", failure -> counts(failure, null, orders))));
    sections.add(
        section(
            "Payments",
            "Payment",
            "pay_time",
            remarked(
                payments,
                "counts",
                payment -> counts(payment, (String) payment.get("currency"), orders))));
    sections.addAll(logs(late, conflicts));
    sections.removeIf(section -> section.rows().isEmpty());
    return new Found(
        orders.stream().map(this::describe).toList(),
        sections,
        late.stream().anyMatch(row -> row.get("applied_by") == null && !isDeferred(row)));
  }

  /** No record has the id. */
  public static final class NotFound extends PaylakeException {
    private NotFound(String message) {
      super(message);
    }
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

  private static List<Section> logs(List<ResultRow> late, List<ResultRow> rejects) {
    Function<ResultRow, String> state =
        row ->
            row.get("applied_by") != null
                ? "applied"
                : isDeferred(row) ? "to be looked up" : "pending";
    var deleted = rejects.stream().filter(OrderHistory::isDeleted).toList();
    var conflicts = rejects.stream().filter(row -> !isDeleted(row)).toList();
    return List.of(
        section(
            "Records that went through reconcile",
            "Record that went through reconcile",
            "event_time",
            remarked(late, "state", state)),
        section(
            "Conflicting copies",
            "Conflicting copy",
            "event_time",
            remarked(conflicts, "state", row -> "rejected")),
        section(
            "Deleted",
            "Deleted record",
            "event_time",
            remarked(deleted, "state", row -> "kept out")));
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

  private StoredOrder describe(ResultRow order) {
    Rules rules = database.settings().rules();
    long time = order.time("order_time");
    Map<String, String> facts = new LinkedHashMap<>();
    put(facts, "outcome", outcome(order));
    put(facts, "placed", order.text("order_time"));
    put(facts, "user", order.text("user_id"));
    put(facts, "amount", order.text("amount") + " " + order.text("currency"));
    database.settings().orderDimensions().forEach(name -> put(facts, name, order.text(name)));
    put(facts, "deadline", local(time + rules.windowMillis()));
    put(facts, "version", version(order, time + rules.windowMillis()));
    put(facts, "paid when", Config.spelling(rules.paidWhen()));
    put(facts, "paid amount", order.text("paid_amount"));
    if (order.get("pay_time") != null) {
      String after = seconds(Math.max(0, order.time("pay_time") - time));
      String payment = order.get("payment_id") == null ? "a payment" : order.text("payment_id");
      put(facts, "decided by", payment + " after " + after);
    }
    if (order.flag("pay_time_estimated")) {
      put(
          facts,
          "estimated",
          "a payment's row was seen only long after, so its creation time is used");
    }
    Instant hour = Instant.ofEpochMilli(Times.hourOf(time));
    database
        .lines("SELECT state FROM hours WHERE hour = ?", hour)
        .forEach(state -> put(facts, "its hour", state));
    String run = order.text("corrected_by");
    List<String> when =
        database.lines("SELECT DISTINCT written_at FROM corrections WHERE run_id = ?", run);
    put(
        facts,
        "written by",
        run.isEmpty() ? "the stream" : run + (when.isEmpty() ? "" : " at " + when.get(0)));
    return new StoredOrder(time, time + rules.windowMillis(), order.flag("paid_in_time"), facts);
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

  private static Section section(
      String title, String noun, String timeColumn, List<ResultRow> rows) {
    return new Section(
        title,
        noun,
        timeColumn,
        rows.subList(0, Math.min(rows.size(), MOST_ROWS)),
        rows.size() > MOST_ROWS);
  }

  private static List<ResultRow> remarked(
      List<ResultRow> rows, String header, Function<ResultRow, String> remark) {
    return rows.stream().map(row -> row.with(header, remark.apply(row))).toList();
  }

  /** A dimension may have the name of another fact. */
  private static void put(Map<String, String> facts, String label, String value) {
    if (!value.isBlank()) {
      facts.merge(
          label, value.strip().replaceAll("\\p{Cc}", " "), (one, other) -> one + "; " + other);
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
