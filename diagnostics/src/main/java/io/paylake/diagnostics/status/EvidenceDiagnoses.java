package io.paylake.diagnostics.status;

import static io.paylake.diagnostics.status.Diagnosis.diagnosis;

import io.paylake.common.FlaggedTime;
import io.paylake.common.Input;
import io.paylake.common.PartitionProgress.State;
import io.paylake.common.Times;
import io.paylake.common.text.RoughDuration;
import io.paylake.diagnostics.status.Diagnosis.Cause;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Looks for an input that lags or is out, and for the hours that this has made suspect. */
record EvidenceDiagnoses(Status status) {
  /** A stream that reads faster than this many times the wall clock is catching up by itself. */
  private static final long CATCHING_UP = 2;

  /** Fewer open orders than this may all be unpaid by chance. */
  private static final long MANY_ORDERS = 50;

  /** The other input has to wait for one that is late, so both then trail the wall clock. */
  @Nullable Diagnosis laggingInput() {
    PartitionStatus holder = status.holder();
    if (status.stream() != Status.Stream.RUNNING
        || holder == null
        || holder.progress().state() != State.ACTIVE
        || holder.progress().watermark() == Times.NONE
        || !keepsUp(holder)) {
      return null;
    }
    long watermark = holder.progress().watermark();
    long tolerance = Math.max(Times.MINUTE, status.config().rules().sealDelayMillis());
    return status.inputs().stream()
        .filter(
            other ->
                other.input() != holder.input().input()
                    && other.progress().watermark() > watermark + tolerance)
        .findAny()
        .map(
            other ->
                diagnosis(
                    Cause.INPUT_BEHIND,
                    "The %s are %s behind: %s is at %s, and the %s wait for it; check its producer, and its time-zone.",
                    holder.input().input().label(),
                    RoughDuration.rough(behind(other) - watermark),
                    holder.name(),
                    Times.format(watermark),
                    other.input().label()))
        .orElse(null);
  }

  /** After {@code run --once}, payments that end long before the orders keep those open. */
  @Nullable Diagnosis paymentsEndEarly() {
    long orders = watermarkOf(Input.ORDERS);
    long payments = watermarkOf(Input.PAYMENTS);
    long open =
        status.inputs().stream()
            .filter(each -> each.input() == Input.ORDERS)
            .mapToLong(each -> each.progress().counts().open())
            .sum();
    return status.stream() == Status.Stream.FINISHED
            && payments != Times.NONE
            && open >= MANY_ORDERS
            && orders > payments + Times.HOUR
        ? diagnosis(
            Cause.INPUT_BEHIND,
            "The payments are %s behind: they end at %s, and %,d orders wait for them; check their producer, and their time-zone.",
            RoughDuration.rough(orders - payments),
            Times.format(payments),
            open)
        : null;
  }

  private long watermarkOf(Input input) {
    return status.partitions().stream()
        .filter(each -> each.input().input() == input)
        .mapToLong(each -> each.progress().watermark())
        .reduce(Times.NONE, Math::max);
  }

  /** An input that is paused has newer records than its watermark tells. */
  private long behind(InputStatus other) {
    Long unread = other.backlog().records();
    return unread != null && unread > 0 ? status.now() : other.progress().watermark();
  }

  private boolean keepsUp(PartitionStatus holder) {
    KafkaLag.Unread unread = holder.unread();
    long earlier = holder.earlier().watermark();
    long span = holder.input().spanMillis();
    return (unread != null && unread.records() == 0)
        || (earlier != Times.NONE
            && span > 0
            && holder.progress().watermark() > earlier
            && holder.progress().watermark() - earlier <= CATCHING_UP * span);
  }

  @Nullable Diagnosis outage() {
    List<PartitionStatus> silent =
        status.partitions().stream().filter(each -> status.silent().contains(each.name())).toList();
    if (silent.isEmpty()) {
      return null;
    }
    boolean payments = silent.stream().anyMatch(each -> each.input().input() == Input.PAYMENTS);
    long since =
        silent.stream().mapToLong(each -> each.progress().newestTime()).max().orElseThrow();
    return diagnosis(
        payments ? Cause.PAYMENTS_SILENT : Cause.ORDERS_SILENT,
        "%s have stopped on %s (newest record: %s), and the rest of the shop shows that this is no lull, so these hours become suspect; check the producer.",
        payments && silent.stream().anyMatch(each -> each.input().input() == Input.ORDERS)
            ? "Orders and payments"
            : payments ? "Payments" : "Orders",
        silent.stream().map(PartitionStatus::name).collect(Collectors.joining(", ")),
        Times.format(since));
  }

  @Nullable Diagnosis suspectHours() {
    HourSummary hours = status.hours();
    return hours.suspect() == 0
        ? null
        : diagnosis(
            Cause.SUSPECT_HOURS,
            "%s suspect, the first at %s, as %s; %s.",
            hours.suspect() == 1 ? "One hour is" : hours.suspect() + " hours are",
            Times.format(hours.firstSuspect()),
            hours.whySuspect(),
            switch (hours.firstSilent()) {
              case FlaggedTime.RECOVERY -> "\"paylake reconcile\" clears that";
              case FlaggedTime.LOST_SEAL ->
                  "check its figures, and clear it with \"paylake reconcile --accept\"";
              default ->
                  "\"paylake reconcile\" clears that once the backlog is in; if none will come, load an export or add --accept";
            });
  }
}
