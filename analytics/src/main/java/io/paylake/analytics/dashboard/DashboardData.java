package io.paylake.analytics.dashboard;

import io.paylake.analytics.query.OrderHistory;
import io.paylake.analytics.query.ResultPrinter;
import io.paylake.analytics.query.ResultRow;
import io.paylake.analytics.query.ResultRows;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.ConfigException;
import io.paylake.warehouse.FollowedWarehouse;
import io.paylake.warehouse.Warehouse;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers the page's requests for data. Scans of {@code orders} run apart, so that they hold up no
 * other card.
 */
final class DashboardData implements AutoCloseable {
  private static final int MOST_ROWS = 50_000;
  private static final int KEPT_MOMENTS = 8;

  private final FollowedWarehouse warehouse;
  private final HealthWatch health;
  private final CardEngine quick = new CardEngine();
  private final CardEngine scans = new CardEngine();
  private final Map<String, Moment> moments = new LinkedHashMap<>(16, 0.75f, true);

  /** The first rows of a card, how many it has, and the SQL that gives them all. */
  record CardRows(
      List<String> columns, List<List<@Nullable Object>> rows, long total, String sql) {}

  /** An order's facts and events. */
  record OrderPage(
      List<OrderHistory.StoredOrder> orders,
      List<List<@Nullable Object>> events,
      boolean cut,
      boolean hasPending) {}

  /** The request names a moment that is no longer kept, so its page must start again. */
  static final class Outdated extends PaylakeException {
    Outdated() {
      super("These figures are outdated.");
    }
  }

  DashboardData(FollowedWarehouse warehouse, Function<Warehouse, PipelineHealth> diagnose) {
    this.warehouse = warehouse;
    this.health = new HealthWatch(warehouse, diagnose);
  }

  PipelineHealth health() {
    return health.current();
  }

  ViewDescription view(Request request) {
    Map.Entry<String, Moment> newest = newestMoment();
    Cards cards = cards(request, newest.getValue());
    Scope.of(request, cards.moment(), cards.period());
    return ViewDescription.of(newest.getKey(), cards, System.currentTimeMillis());
  }

  CardRows card(Request request) {
    Moment moment = momentOf(request);
    Card card = cards(request, moment).named(request.require("card"));
    int most = rowsWanted(request);
    return engineFor(card, request)
        .run(
            moment,
            card,
            (database, sql) -> {
              List<ResultRow> rows = database.rows(sql + " LIMIT " + most);
              long total =
                  rows.size() < most
                      ? rows.size()
                      : database.number("SELECT count(*) FROM (" + sql + ")");
              return new CardRows(
                  rows.isEmpty() ? List.of() : rows.get(0).columns(),
                  rows.stream().map(ResultRow::values).toList(),
                  total,
                  card.sql());
            });
  }

  /** Prints all rows of a card, or an order's timeline. */
  void csv(Request request, PrintWriter out) {
    var printer = new ResultPrinter(out, ResultPrinter.Style.CSV, false);
    Moment moment = momentOf(request);
    String name = request.require("card");
    if (name.equals("order")) {
      printer.print(
          OrderTimeline.COLUMNS,
          OrderTimeline.of(history(request, moment), moment.settings().timeZone()));
      return;
    }
    Card card = cards(request, moment).named(name);
    engineFor(card, request)
        .run(
            moment,
            card,
            (database, sql) -> {
              try (ResultRows rows = database.stream(sql)) {
                printer.print(rows);
                return out;
              }
            });
  }

  OrderPage order(Request request) {
    Moment moment = momentOf(request);
    OrderHistory.Found found = history(request, moment);
    return new OrderPage(
        found.orders(),
        OrderTimeline.of(found, moment.settings().timeZone()).stream()
            .map(ResultRow::values)
            .toList(),
        found.sections().stream().anyMatch(OrderHistory.Section::cut),
        found.hasPending());
  }

  private OrderHistory.Found history(Request request, Moment moment) {
    String id = request.require("order");
    return scans.run(moment, database -> new OrderHistory(database, id).read());
  }

  /** The newest minutes are few, so they count as quick. */
  private CardEngine engineFor(Card card, Request request) {
    boolean slow = card.subqueries().stream().anyMatch(Subquery::scansOrders);
    return slow && !request.require("card").equals("now") ? scans : quick;
  }

  private static Cards cards(Request request, Moment moment) {
    return new Cards(request, moment, Period.of(request, moment, System.currentTimeMillis()));
  }

  private static int rowsWanted(Request request) {
    String rows = request.get("rows", "" + MOST_ROWS);
    if (!rows.matches("[1-9]\\d{0,8}")) {
      throw new ConfigException("\"rows\" is \"" + rows + "\", but must be a number.");
    }
    return Math.min(Integer.parseInt(rows), MOST_ROWS);
  }

  private Moment momentOf(Request request) {
    String id = request.get("moment");
    if (id == null) {
      return newestMoment().getValue();
    }
    synchronized (moments) {
      Moment moment = moments.get(id);
      if (moment == null || !warehouse.isConnectedTo(moment.warehouse())) {
        throw new Outdated();
      }
      return moment;
    }
  }

  private Map.Entry<String, Moment> newestMoment() {
    Warehouse now = warehouse.now();
    String id = Moment.idOf(now);
    Moment moment;
    synchronized (moments) {
      moment = moments.get(id);
    }
    if (moment == null || !warehouse.isConnectedTo(moment.warehouse())) {
      moment = new Moment(now);
      synchronized (moments) {
        moments.put(id, moment);
        if (moments.size() > KEPT_MOMENTS) {
          moments.remove(moments.keySet().iterator().next());
        }
      }
    }
    return Map.entry(id, moment);
  }

  @Override
  public void close() {
    try (warehouse;
        scans) {
      quick.close();
    }
  }
}
