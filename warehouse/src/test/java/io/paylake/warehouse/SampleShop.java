package io.paylake.warehouse;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.money;
import static io.paylake.common.Facts.order;

import io.paylake.common.Counts;
import io.paylake.common.Dimensions;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Progress;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.warehouse.table.Correction;
import io.paylake.warehouse.table.Correction.Changes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Five orders in two currencies, with an hour in each state. Ann pays in three of the hours. */
public final class SampleShop {
  public static final String MARKUP = "<img src=x onerror=alert(1)>";

  private SampleShop() {}

  public static Shop in(Path folder) {
    var shop = new Shop(folder, "[region, value]");
    var changes = new Changes(2, 0, 2, 0, 0, 0, 0, 0);
    var run =
        new Correction("run-1", at("13:00"), at("08:00"), changes, changes, 1, 1, 0, 2, 1, false);
    var progress =
        new Progress(
            Input.ORDERS,
            new Counts(7, 5, 1, 0, 0, 1, 0),
            at("11:45"),
            at("11:45"),
            List.of(),
            Map.of(),
            Map.of(10L, 50L, 200L, 45L, 3000L, 4L, 60_000L, 1L),
            Map.of());
    return shop.store(
            sale("a", "ann", 10, "EUR", "north", "08:00"),
            paid("a", 10, "08:00:10"),
            sale("b", MARKUP, 20, "EUR", MARKUP, "08:30"),
            sale("c", "ann", 3000, "JPY", "north", "09:15"),
            paid("c", 3000, "09:25"),
            sale("d", MARKUP, 40, "EUR", null, "10:15"),
            sale("e", "ann", 50, "EUR", "north", "11:30"),
            paid("e", 50, "11:30:20"))
        .late(order("late", at("09:30")))
        .reject(Input.ORDERS)
        .append(shop.warehouse().corrections(), List.of(run))
        .progress(at("11:45") + Times.MINUTE, progress)
        .seal(at("08:00"), at("09:00"))
        .seal(at("10:00"), at("10:00"), Flag.SUSPECT);
  }

  public static Order sale(
      String id, String user, long amount, String currency, @Nullable String region, String time) {
    return new Order(
        id, user, money(amount), currency, Dimensions.of(region, "v"), at(time), Version.EVENT);
  }

  private static Payment paid(String order, long amount, String time) {
    return new Payment(order, "p", money(amount), null, Dimensions.NONE, at(time), Version.EVENT);
  }
}
