package io.paylake.warehouse.table;

import static io.paylake.warehouse.table.Columns.AMOUNT;
import static io.paylake.warehouse.table.Columns.FLAG;
import static io.paylake.warehouse.table.Columns.LONG;
import static io.paylake.warehouse.table.Columns.TEXT;
import static io.paylake.warehouse.table.Columns.TIME;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.warehouse.DisplacedDimensions;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns in which the logs keep a record of either input, and where it was read. */
record RecordColumns(List<String> orderDimensions, List<String> paymentDimensions)
    implements Serializable {

  Columns addTo(Columns columns) {
    return columns
        .optional("event_time", TIME, "When the order was placed or the payment made.")
        .distinct()
        .optional("order_id", TEXT, "The order's id.")
        .distinct()
        .optional("user_id", TEXT, "For an order, who placed it.")
        .distinct()
        .optional("payment_id", TEXT, "For a payment, its id.")
        .distinct()
        .optional("amount", AMOUNT, "The record's amount.")
        .optional("currency", TEXT, "The currency of the amount.")
        .map("dimensions", TEXT, TEXT, "The dimensions that have a value, by name.")
        .version(true)
        .optional(
            "version_cancelled",
            FLAG,
            "True for a version of an order that matches cancelled-when.")
        .optional("failed", FLAG, "True for a failed attempt.")
        .optional("failure", TEXT, "For a failed attempt, its code.")
        .optional("source_partition", TEXT, "The Kafka topic and partition, or the file.")
        .optional("source_offset", LONG, "The Kafka offset, or the line or row counted from 1.")
        .distinct()
        .optional("source_time", TIME, "The Kafka timestamp.")
        .distinct();
  }

  void writeFact(@Nullable Fact fact, RowOutput out) {
    out.time(fact == null ? Times.NONE : fact.time());
    out.text(fact == null ? null : fact.orderId());
    out.text(fact instanceof Order order ? order.userId() : null);
    out.text(fact instanceof Payment payment ? payment.paymentId() : null);
    out.number(fact == null ? Money.ABSENT : fact.amount());
    out.text(fact == null ? null : fact.currency());
    out.repeated(
        (fact == null ? Map.<String, String>of() : named(fact)).entrySet(),
        2,
        entry -> {
          out.text(entry.getKey());
          out.text(entry.getValue());
        });
    VersionColumns.write(fact == null ? Version.EVENT : fact.version(), true, out);
    out.flag(fact instanceof Order order && order.cancelled());
    out.flag(fact != null && fact.failed());
    out.text(fact instanceof Payment payment ? payment.failureCode() : null);
  }

  /** Returns the record, whose time is {@link Times#NONE} if the row holds none. */
  Fact readFact(Input input, RowInput in) {
    long time = in.time();
    String orderId = in.text();
    String userId = in.optionalText();
    String paymentId = in.optionalText();
    long amount = in.number();
    String currency = in.optionalText();
    Map<String, String> named = in.map(in::text, in::text);
    Dimensions dimensions =
        named.isEmpty()
            ? Dimensions.NONE
            : Dimensions.of(
                names(input).stream()
                    .map(
                        name ->
                            named.containsKey(name)
                                ? named.get(name)
                                : named.get(DisplacedDimensions.formerName(input, name)))
                    .toArray(String[]::new));
    String secondaryId =
        switch (input) {
          case ORDERS -> userId;
          case PAYMENTS -> paymentId;
        };
    Fact fact =
        Fact.of(
            input,
            orderId,
            secondaryId,
            amount,
            currency,
            dimensions,
            time,
            VersionColumns.read(true, in));
    boolean cancelled = in.flag();
    boolean failed = in.flag();
    String failure = in.optionalText();
    if (failed) {
      return ((Payment) fact).asFailed(failure);
    }
    return cancelled ? ((Order) fact).asCancelled() : fact;
  }

  static void writePosition(@Nullable SourcePosition position, RowOutput out) {
    SourcePosition known = position == null ? SourcePosition.UNKNOWN : position;
    out.text(known.partition().isEmpty() ? null : known.partition());
    out.number(known.offset());
    out.time(known.sourceTime());
  }

  /** Returns the position, whose offset is {@code Long.MIN_VALUE} if the row holds none. */
  static SourcePosition readPosition(RowInput in) {
    return new SourcePosition(in.text(), in.number(), in.time());
  }

  private Map<String, String> named(Fact fact) {
    Map<String, String> named = new LinkedHashMap<>();
    for (int index = 0; index < fact.dimensions().size(); index++) {
      String value = fact.dimensions().get(index);
      if (value != null) {
        named.put(names(fact.input()).get(index), value);
      }
    }
    return named;
  }

  private List<String> names(Input input) {
    return switch (input) {
      case ORDERS -> orderDimensions;
      case PAYMENTS -> paymentDimensions;
    };
  }
}
