package io.paylake.analytics.query;

import io.paylake.common.text.TextTable;
import java.io.PrintWriter;

/** Prints an {@link OrderHistory} for a person to read. */
public record Explanation(Database database, String orderId, PrintWriter out) {

  public void print() {
    OrderHistory.Found found = new OrderHistory(database, orderId).read();
    for (OrderHistory.StoredOrder order : found.orders()) {
      out.println(
          "Order "
              + orderId
              + (order.paidInTime() ? " was paid in time." : " was not paid in time."));
      order.facts().forEach((label, value) -> out.printf("  %-12s %s%n", label, value));
    }
    if (found.orders().isEmpty()) {
      out.println("No order " + orderId + " is stored.");
    }
    found.sections().forEach(this::print);
    if (found.hasPending()) {
      out.println(
          "\nPending records may change this. \"paylake reconcile\" applies them once their hour is sealed.");
    }
  }

  private void print(OrderHistory.Section section) {
    var table = new TextTable(section.rows().get(0).columns().toArray(String[]::new));
    section.rows().forEach(row -> table.row(row.texts().toArray()));
    out.println(
        "\n"
            + section.title()
            + (section.cut() ? " (the first " + OrderHistory.MOST_ROWS + ")" : ""));
    table.print(out);
  }
}
