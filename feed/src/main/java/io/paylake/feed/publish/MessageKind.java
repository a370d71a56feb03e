package io.paylake.feed.publish;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The kinds of message. Their fields are both the JSON's and the database's columns. */
enum MessageKind {
  UNPAID_ALERTS(
      List.of(Type.TEXT.named("order_id")),
      Type.TEXT.named("status"),
      Type.TEXT.named("user_id"),
      Type.MONEY.named("amount"),
      Type.TEXT.named("currency"),
      Type.OBJECT.named("dimensions"),
      Type.TIME.named("order_time"),
      Type.TIME.named("deadline"),
      Type.MONEY.named("paid_amount"),
      Type.TEXT.named("payment_id"),
      Type.TIME.named("pay_time"),
      new Field("outcome", Type.TEXT, true)),
  UNPAID_BY_USER(
      List.of(Type.TIME.named("minute"), Type.TEXT.named("user_id")),
      Type.COUNT.named("unpaid_orders"),
      Type.FLAG.named("final")),
  ORDER_METRICS(
      List.of(
          Type.TIME.named("minute"), Type.TEXT.named("currency"), Type.OBJECT.named("dimensions")),
      Type.COUNT.named("orders"),
      Type.COUNT.named("paid_orders"),
      Type.COUNT.named("unpaid_orders"),
      Type.MONEY.named("amount"),
      Type.MONEY.named("paid_amount"),
      Type.COUNT.named("paying_users"),
      Type.FLAG.named("final")),
  PAYMENTS_5MIN(
      List.of(Type.TIME.named("window_start"), Type.TEXT.named("currency")),
      Type.COUNT.named("payments"),
      Type.MONEY.named("amount"),
      Type.FLAG.named("final")),
  ATTEMPT_METRICS(
      List.of(
          Type.TIME.named("minute"), Type.TEXT.named("currency"), Type.OBJECT.named("dimensions")),
      Type.COUNT.named("succeeded"),
      Type.COUNT.named("failed"),
      Type.MONEY.named("succeeded_amount"),
      Type.MONEY.named("failed_amount"),
      Type.FLAG.named("final"));

  /** A field's value is a String, Long, BigDecimal, Instant, Boolean or Map of text, or null. */
  enum Type {
    TEXT,
    COUNT,
    MONEY,
    TIME,
    FLAG,
    OBJECT;

    Field named(String name) {
      return new Field(name, this, false);
    }
  }

  /** An optional field may be missing from a table, which an earlier release made without it. */
  record Field(String name, Type type, boolean optional) {}

  private final int keyFields;

  @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable copy.
  private final List<Field> fields;

  MessageKind(List<Field> key, Field... others) {
    List<Field> all = new ArrayList<>(key);
    all.addAll(List.of(others));
    all.add(Type.TEXT.named("reconciled_by"));
    all.add(Type.TIME.named("published_at"));
    this.keyFields = key.size();
    this.fields = List.copyOf(all);
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns all fields, those of the key first. */
  List<Field> fields() {
    return fields;
  }

  List<Field> keyFields() {
    return fields.subList(0, keyFields);
  }
}
