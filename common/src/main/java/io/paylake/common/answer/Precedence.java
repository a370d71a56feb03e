package io.paylake.common.answer;

import io.paylake.common.Fact;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.Version;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the records of one identity, so that the one that stands comes first. It is a total order
 * that looks at two records alone, so the answer does not depend on which of them met when.
 */
public record Precedence(Rules rules) implements Comparator<Fact> {

  /**
   * Absent values come last: the blank second line of an exported order must not beat its first.
   */
  static final Comparator<@Nullable String> TEXT = Comparator.nullsLast(Comparator.naturalOrder());

  static final Comparator<Fact> VALUES =
      Comparator.comparing(Fact::secondaryId, TEXT)
          .thenComparing(fact -> fact.amount() == Money.ABSENT)
          .thenComparingLong(Fact::amount)
          .thenComparing(Fact::currency, TEXT)
          .thenComparing(Fact::dimensions)
          .thenComparing(fact -> !(fact instanceof Order order && order.cancelled()))
          .thenComparing(
              fact -> fact instanceof Payment payment ? payment.failureCode() : null, TEXT);

  /**
   * A change is committed a little after the time in its row, and a plain record may cut that time
   * short. Within this margin they show the same state, and the change stands.
   */
  private static final long COMMIT_MARGIN = 2 * Times.MINUTE;

  /** The versions of an order, from the best account of it at its deadline to the worst. */
  private enum Tier {
    CHANGE_IN_TIME(true),
    INSERT_PAST_DEADLINE(false),
    SNAPSHOT_IN_TIME(true),
    SNAPSHOT_PAST_DEADLINE(false),
    EXPORT_IN_TIME(true),
    EXPORT_PAST_DEADLINE(false),
    UNDATED_EXPORT(false),
    UPDATE_PAST_DEADLINE(false);

    final boolean latestFirst;

    Tier(boolean latestFirst) {
      this.latestFirst = latestFirst;
    }
  }

  @Override
  public int compare(Fact left, Fact right) {
    int byVersion = compareVersions(left, right);
    return byVersion != 0 ? byVersion : VALUES.compare(left, right);
  }

  /** Compares all but the records' values, so it needs only their times and versions. */
  public int compareVersions(Fact left, Fact right) {
    return switch (left.input()) {
      case ORDERS -> compareOrders(left, right);
      case PAYMENTS -> comparePayments(left, right);
    };
  }

  /**
   * The earliest second is the order's, since an export may drop the fractions. Its last version up
   * to the deadline stands, or else its first.
   */
  private int compareOrders(Fact left, Fact right) {
    if (!inSameSecond(left, right)) {
      return Long.compare(left.time(), right.time());
    }
    Tier tier = tierOf(left);
    if (tier != tierOf(right)) {
      return tier.compareTo(tierOf(right));
    }
    Version first = left.version();
    Version second = right.version();
    int direction = tier.latestFirst ? -1 : 1;
    int order = direction * Long.compare(first.changedAt(), second.changedAt());
    // An insert precedes its updates, even where the log has no positions to show it.
    order = order != 0 ? order : direction * Boolean.compare(first.restated(), second.restated());
    order = order != 0 ? order : comparePlaces(first, second, direction);
    order = order != 0 ? order : first.kind().compareTo(second.kind());
    return order != 0 ? order : Long.compare(left.time(), right.time());
  }

  public static boolean inSameSecond(Fact left, Fact right) {
    return Math.floorDiv(left.time(), Times.SECOND) == Math.floorDiv(right.time(), Times.SECOND);
  }

  private Tier tierOf(Fact order) {
    long changedAt = order.version().changedAt();
    boolean inTime = rules.isMadeByDeadline(order);
    return switch (order.version().kind()) {
      case EVENT -> Tier.CHANGE_IN_TIME;
      case INSERT -> inTime ? Tier.CHANGE_IN_TIME : Tier.INSERT_PAST_DEADLINE;
      case TRANSITION, UPDATE -> inTime ? Tier.CHANGE_IN_TIME : Tier.UPDATE_PAST_DEADLINE;
      case SNAPSHOT -> inTime ? Tier.SNAPSHOT_IN_TIME : Tier.SNAPSHOT_PAST_DEADLINE;
      case EXPORT -> {
        Tier dated = inTime ? Tier.EXPORT_IN_TIME : Tier.EXPORT_PAST_DEADLINE;
        yield changedAt == Times.NONE ? Tier.UNDATED_EXPORT : dated;
      }
    };
  }

  /** The first successful version stands. */
  private int comparePayments(Fact left, Fact right) {
    int order = Integer.compare(rankOf(left), rankOf(right));
    order = order != 0 ? order : Long.compare(madeAt(left), madeAt(right));
    order = order != 0 ? order : left.version().kind().compareTo(right.version().kind());
    order = order != 0 ? order : comparePlaces(left.version(), right.version(), 1);
    return order != 0 ? order : Long.compare(left.time(), right.time());
  }

  /**
   * An export of a table yields to its change log. It does not yield to a version whose time is
   * that of a touch long after the row's creation, which would turn a prompt payment into a late
   * one.
   */
  private int rankOf(Fact payment) {
    Version version = payment.version();
    boolean timeOfChange = version.estimated() || version.changedAt() == payment.time();
    if (timeOfChange && rules.isLongAfterCreation(version.createdAt(), version.changedAt())) {
      return 2;
    }
    return version.kind() == Version.Kind.EXPORT && version.restated() ? 1 : 0;
  }

  /** Returns the moment by which a payment's version sorts. No version precedes an insert. */
  private static long madeAt(Fact payment) {
    Version version = payment.version();
    if (version.changedAt() == Times.NONE) {
      return payment.time();
    }
    boolean insert = version.kind() == Version.Kind.INSERT;
    return (insert ? Math.min(version.changedAt(), payment.time()) : version.changedAt())
        - COMMIT_MARGIN;
  }

  /** Changes go by their place in the log. Of exports, the newer file always comes first. */
  private static int comparePlaces(Version left, Version right, int direction) {
    int byFile = Integer.compare(left.file().number(), right.file().number());
    if (byFile != 0) {
      return left.kind() == Version.Kind.EXPORT ? -byFile : direction * byFile;
    }
    return direction * Long.compare(left.position(), right.position());
  }

  /**
   * Returns whether a record is a repeat of one of its identity that comes before it. An id may be
   * used again after the horizon, but a payment's row is never restated into a second payment.
   */
  public boolean isRepeat(Fact later, Fact first) {
    if (later.failed()) {
      return isSameMoment(later, first)
          || isTouch((Payment) later, ((Payment) first).failureCode());
    }
    return Math.abs(later.time() - first.time()) <= rules.horizonMillis()
        || (later instanceof Payment && later.restated());
  }

  /**
   * Returns whether a failed attempt only shows an earlier failure of its id again. One id may fail
   * many times, but an update or a copy is a further failure only if the row had not failed just
   * before, or if its code is another.
   */
  private static boolean isTouch(Payment failed, @Nullable String earlierCode) {
    return failed.restated()
        && failed.version().kind() != Version.Kind.TRANSITION
        && Payment.Failure.mayBeSame(failed.failureCode(), earlierCode);
  }

  /** An export may drop the fractions of a second. */
  private static boolean isSameMoment(Fact left, Fact right) {
    return left.time() == right.time()
        || (inSameSecond(left, right) && Math.min(left.time(), right.time()) % Times.SECOND == 0);
  }
}
