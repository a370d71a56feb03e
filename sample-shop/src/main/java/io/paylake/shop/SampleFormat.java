package io.paylake.shop;

import io.paylake.common.Input;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How a record is spelt. Generated values hold no character that needs escaping. */
public enum SampleFormat {
  JSON("jsonl"),
  CSV("csv");

  static final String CANCELLED = "CANCELLED";
  static final String FAILED = "FAILED";

  private static final List<String> ORDER_FIELDS =
      List.of("order_id", "user_id", "amount", "currency", "region", "order_time");
  private static final List<String> PAYMENT_FIELDS =
      List.of("order_id", "payment_id", "amount", "currency", "pay_time");
  private static final List<String> CHANGING_ORDER_FIELDS =
      List.of(
          "order_id",
          "user_id",
          "amount",
          "currency",
          "region",
          "status",
          "updated_at",
          "order_time");
  private static final List<String> ATTEMPT_FIELDS =
      List.of(
          "order_id",
          "payment_id",
          "amount",
          "currency",
          "provider",
          "status",
          "failure",
          "pay_time");
  private static final Set<String> NUMBERS =
      Set.of("amount", "updated_at", "order_time", "pay_time");
  private static final int AMOUNT = 2;

  private final String extension;

  SampleFormat(String extension) {
    this.extension = extension;
  }

  /** A way to spoil a record so that it must be rejected. */
  enum Damage {
    CUT_OFF,
    NO_ORDER_ID,
    UNREADABLE_TIME,
    DISTANT_TIME,
    UNREADABLE_AMOUNT
  }

  public String fileName(Input input) {
    return input.label() + "." + extension;
  }

  static List<String> fields(Input input, Traffic traffic) {
    return switch (input) {
      case ORDERS -> traffic.hasCancellations() ? CHANGING_ORDER_FIELDS : ORDER_FIELDS;
      case PAYMENTS -> traffic.hasFailures() ? ATTEMPT_FIELDS : PAYMENT_FIELDS;
    };
  }

  /** Spells an order as it was placed, or else as its cancellation left it. */
  String order(Sale sale, boolean cancelled, @Nullable Damage damage) {
    List<String> fields = fields(Input.ORDERS, sale.traffic());
    @Nullable String[] values = new String[fields.size()];
    for (int index = 0; index < values.length; index++) {
      values[index] =
          switch (fields.get(index)) {
            case "order_id" -> sale.orderId();
            case "user_id" -> sale.userId();
            case "amount" -> amount(sale.cents());
            case "currency" -> sale.currency();
            case "region" -> sale.region();
            case "status" -> cancelled ? CANCELLED : "PLACED";
            case "updated_at" ->
                Long.toString(cancelled ? sale.checkout().cancelledAt() : sale.time());
            default -> Long.toString(sale.time());
          };
    }
    return spell(fields, values, damage);
  }

  String payment(Sale sale, Attempt attempt, @Nullable Damage damage) {
    List<String> fields = fields(Input.PAYMENTS, sale.traffic());
    @Nullable String[] values = new String[fields.size()];
    for (int index = 0; index < values.length; index++) {
      values[index] =
          switch (fields.get(index)) {
            case "order_id" -> sale.orderId();
            case "payment_id" -> sale.paymentId(attempt.id());
            case "amount" -> amount(attempt.cents());
            case "currency" -> sale.currency();
            case "provider" -> attempt.provider();
            case "status" -> attempt.failed() ? FAILED : "SUCCEEDED";
            case "failure" -> attempt.failure();
            default -> Long.toString(attempt.time());
          };
    }
    return spell(fields, values, damage);
  }

  private static String amount(long cents) {
    return cents / 100 + (cents % 100 < 10 ? ".0" : ".") + cents % 100;
  }

  private String spell(List<String> fields, @Nullable String[] values, @Nullable Damage damage) {
    int time = values.length - 1;
    if (damage == Damage.NO_ORDER_ID) {
      values[0] = null;
    } else if (damage == Damage.UNREADABLE_TIME) {
      values[time] = "yesterday";
    } else if (damage == Damage.DISTANT_TIME) {
      values[time] = "9999-12-31T00:00:00Z";
    } else if (damage == Damage.UNREADABLE_AMOUNT) {
      values[AMOUNT] = "twelve";
    }
    String text = this == JSON ? json(fields, values, damage == null) : csv(values);
    return damage == Damage.CUT_OFF ? text.substring(0, text.indexOf(',') + 3) : text;
  }

  private static String json(List<String> fields, @Nullable String[] values, boolean bareNumbers) {
    var text = new StringBuilder(160);
    for (int index = 0; index < values.length; index++) {
      if (values[index] != null) {
        text.append(text.isEmpty() ? "{\"" : ",\"").append(fields.get(index)).append("\":");
        if (bareNumbers && NUMBERS.contains(fields.get(index))) {
          text.append(values[index]);
        } else {
          text.append('"').append(values[index]).append('"');
        }
      }
    }
    return text.append('}').toString();
  }

  private static String csv(@Nullable String[] values) {
    var text = new StringBuilder(96);
    for (String value : values) {
      text.append(value == null ? "" : value).append(',');
    }
    return text.substring(0, text.length() - 1);
  }
}
