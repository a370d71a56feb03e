package io.paylake.formats.mapping;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.FileState;
import io.paylake.common.Input;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.common.answer.Rules.PaidWhen;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.Durations;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.BadRecord.Reason;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.RowSink.Change;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.Value;
import io.paylake.ingest.Reading;
import java.text.Normalizer;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Decides what the row in the slots is: an order or payment, a row to leave out, or a fault. */
public final class Mapper {
  /** Stands for the time of an earlier failure whose row had none. No record has it. */
  private static final long UNKNOWN_TIME = 0;

  private final Config config;
  private final Input input;
  private final String label;
  private final MappingConfig mapping;
  private final Slots slots;
  private final LongSupplier clock;
  private final String[] nullValues;
  private final boolean timeMayComeLater;

  private final IdField orderId;
  private final IdField secondaryId;
  private final MappedField amount;
  private final MappedField time;
  private final MappedField previousTime;
  private final ValueDictionary currencies;
  private final ValueDictionary[] dimensions;
  private final RowStatus status;
  private final RowStatus previousStatus;
  private final Condition envelopeWhere;
  private final VersionReader versions;
  private final @Nullable Condition marker;
  private final TimeParser times;
  private final AmountParser amounts;

  /** The clock is read again only when a time passes this, so most records do not read it. */
  private long latestAllowed = Times.NONE;

  /**
   * Asks the slots for every field that the block uses.
   *
   * @param file the state of the file that the rows come from, or null for messages
   */
  public Mapper(
      Config config,
      BlockConfig block,
      Slots slots,
      FileConventions conventions,
      @Nullable FileState file,
      LongSupplier clock) {
    this.clock = clock;
    this.config = config;
    this.input = block.input();
    this.label = block.label();
    this.slots = slots;
    mapping = block.mapping();
    nullValues = mapping.nullValues().toArray(String[]::new);
    boolean changeLog = mapping.isChangeLog();
    timeMayComeLater = changeLog || config.mayLackTime(block);

    orderId = new IdField(mapping.fields().fields(Role.ORDER_ID), slots);
    secondaryId = new IdField(mapping.fields().fields(Role.secondaryId(input)), slots);
    amount = slot(Role.AMOUNT, slots::want);
    time = slot(Role.TIME, slots::want);
    previousTime = slot(Role.TIME, slots::wantPrevious);
    currencies = new ValueDictionary(slot(Role.CURRENCY, slots::want), Mapper::currencyCode);
    dimensions =
        config.dimensionColumns(input).stream()
            .map(mapping::dimensionField)
            .map(field -> new MappedField(field, slots::want))
            .map(field -> new ValueDictionary(field, UnaryOperator.identity()))
            .toArray(ValueDictionary[]::new);
    status = new RowStatus(mapping, slots, slots::want);
    previousStatus = new RowStatus(mapping, slots, slots::wantPrevious);
    envelopeWhere = new Condition(RowStatus.onEnvelope(mapping.where()), slots::want);
    marker = Condition.ifAny(block.watermark().marker(), slots::want);
    times = new TimeParser(label, mapping.time(), changeLog, conventions);
    amounts = new AmountParser(label, mapping.amount(), changeLog, conventions);
    versions = new VersionReader(config.rules(), mapping, slots, times, file);
  }

  /** A payment counts only in its order's currency, so the spellings of one code must agree. */
  private static String currencyCode(String spelling) {
    String plain = Normalizer.normalize(spelling, Normalizer.Form.NFKC).strip();
    return plain.toUpperCase(Locale.ROOT).replaceFirst("\\.$", "");
  }

  private MappedField slot(Role role, Function<String, Value> slots) {
    return new MappedField(mapping.fields().field(role), slots);
  }

  /** Returns anything but a {@link Reading.Rejected}. */
  public Reading map(Change change, SourcePosition position) throws BadRecord {
    clearNullValues(slots.current());
    boolean marks = marker != null && change != Change.SNAPSHOT && marker.holds();
    boolean failed = status.failed();
    if (!(failed || status.passesWhere()) || (marks && orderId.missingPart() != null)) {
      return new Reading.Filtered(position, marks ? eventTime() : Times.NONE);
    }
    long eventTime = eventTime();
    // A column for the time of success stays empty when an attempt fails.
    boolean timeOfChange = failed && eventTime == Times.NONE;
    if (timeOfChange) {
      eventTime = notInFuture(versions.timeOfChange(change, position));
    } else if (eventTime == Times.NONE && timeMayComeLater) {
      return new Reading.Filtered(position, Times.NONE);
    }
    long timeBefore = change == Change.UPDATE ? timeCountedBefore(failed) : Times.NONE;
    Fact fact =
        fact(
            eventTime,
            failed,
            versions.read(change, timeBefore != Times.NONE, eventTime, timeOfChange, position));
    // At another time, only a payment's own id could tie this version to the earlier one.
    boolean tied = fact instanceof Payment payment && payment.paymentId() != null;
    if (timeBefore != Times.NONE && timeBefore != eventTime && !tied) {
      return marks ? new Reading.Filtered(position, eventTime) : new Reading.Superseded();
    }
    return change == Change.SNAPSHOT
        ? new Reading.Snapshot(fact, position)
        : new Reading.Usable(fact, position, marks);
  }

  /** Returns whether a delete is of this block's table, where a topic holds several. */
  public boolean ownsDelete() {
    try {
      return envelopeWhere.holds();
    } catch (BadRecord undecided) {
      return false;
    }
  }

  private void clearNullValues(Row row) {
    if (nullValues.length > 0) {
      for (Value value : row.values()) {
        if (value.isOneOf(nullValues)) {
          value.set(Value.Kind.NULL);
        }
      }
    }
  }

  /** Returns the time of the row before an update, if it was the same payment or failure then. */
  private long timeCountedBefore(boolean failed) {
    clearNullValues(slots.previous());
    try {
      if (previousStatus.failed() != failed) {
        return Times.NONE;
      }
      if (!failed) {
        return previousStatus.passesWhere() ? times.parse(previousTime.read()) : Times.NONE;
      }
      return Payment.Failure.mayBeSame(status.failureCode(), previousStatus.failureCode())
          ? Math.max(UNKNOWN_TIME, times.parse(previousTime.read()))
          : Times.NONE;
    } catch (BadRecord rejectedThen) {
      return Times.NONE;
    }
  }

  private long eventTime() throws BadRecord {
    return notInFuture(times.parse(time.read()));
  }

  private long notInFuture(long eventTime) throws BadRecord {
    if (eventTime > latestAllowed) {
      latestAllowed = clock.getAsLong() + config.maxFutureMillis();
      if (eventTime > latestAllowed) {
        throw BadRecord.of(
            Reason.FUTURE_TIME,
            time.read(),
            "is %s: more than max-future (%s) ahead of the clock. If it is a local time, set %s.time-zone, and for a number also %s.epoch-is-local: true."
                .formatted(
                    Times.format(eventTime),
                    Durations.format(config.maxFutureMillis()),
                    label,
                    label));
      }
    }
    return eventTime;
  }

  private Fact fact(long eventTime, boolean failed, Version version) throws BadRecord {
    String order = orderId.read();
    if (order == null) {
      throw missing(requireNonNull(orderId.missingPart()), Role.ORDER_ID, "the order's id");
    }
    if (eventTime == Times.NONE && failed) {
      throw new BadRecord(
          Reason.MISSING_FIELD,
          time.read().path(),
          "%s has no value in a failed attempt. Set %s to a field that says when it failed."
              .formatted(time.read().path(), mapping.fields().setting(Role.CHANGED)));
    }
    if (eventTime == Times.NONE) {
      throw missing(time.read(), Role.TIME, "its time");
    }
    String currency = currencies.read();
    currency = currency == null || currency.isEmpty() ? mapping.amount().currency() : currency;
    long money = amounts.parse(amount.read(), currency);
    if (money == Money.ABSENT && !failed && config.rules().paidWhen() == PaidWhen.FULLY_PAID) {
      throw missing(amount.read(), Role.AMOUNT, "an amount under paid-when: fully-paid");
    }
    Fact fact =
        Fact.of(
            input,
            order,
            secondaryId.read(),
            money,
            currency,
            dimensions(),
            version.estimated() ? version.createdAt() : eventTime,
            version);
    if (failed) {
      return ((Payment) fact).asFailed(status.failureCode());
    }
    return status.cancelled() ? ((Order) fact).asCancelled() : fact;
  }

  private Dimensions dimensions() throws BadRecord {
    if (dimensions.length == 0) {
      return Dimensions.NONE;
    }
    @Nullable String[] values = new String[dimensions.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = dimensions[i].read();
    }
    return Dimensions.of(values);
  }

  private BadRecord missing(Value value, Role role, String what) {
    String detail =
        value.kind() == Value.Kind.ABSENT
            ? "There is no field \"%s\", and a record needs %s. If another field holds it, set %s."
                .formatted(value.path(), what, mapping.fields().setting(role))
            : "%s has no value, and a record needs %s. To leave such records out, set %s.where."
                .formatted(value.path(), what, label);
    return new BadRecord(Reason.MISSING_FIELD, value.path(), detail);
  }
}
