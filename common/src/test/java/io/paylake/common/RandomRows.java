package io.paylake.common;

import io.paylake.common.Version.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/**
 * Seeded histories of a shop's rows, as change logs and snapshots report them. Any report may be
 * missing or come twice, so that an update or a snapshot row is sometimes the only trace of its
 * row. A payment's time is its row's last-modified column.
 */
public final class RandomRows {

  private static final String[] CODES = {null, "declined", "declined", "timeout"};

  private final Random random;
  private final long window;
  private final long longAfter;
  private final List<Fact> reports = new ArrayList<>();
  private long position;

  /** Makes histories whose last touches come up to {@code longAfter} after their orders. */
  public RandomRows(Random random, long window, long longAfter) {
    this.random = random;
    this.window = window;
    this.longAfter = longAfter;
  }

  /** Returns the reports of one order and its payments, in the order of the log. */
  public List<Fact> history(String id, long time) {
    reports.clear();
    long changedAt = time;
    for (int version = 0, versions = 1 + random.nextInt(4); version < versions; version++) {
      long amount = Facts.money(1 + random.nextInt(4));
      boolean cancelled = random.nextInt(5) == 0;
      long at = changedAt;
      report(
          version == 0 ? Kind.INSERT : Kind.UPDATE,
          kind ->
              new Order(
                  id,
                  "u" + id.hashCode() % 5,
                  amount,
                  "EUR",
                  Dimensions.NONE,
                  time,
                  version(kind, at, Times.NONE, false),
                  cancelled));
      changedAt = Math.max(changedAt, time + delay());
    }
    for (int payment = random.nextInt(3); payment > 0; payment--) {
      addPayment(id, "p" + payment, time + random.nextLong(window));
    }
    return List.copyOf(reports);
  }

  private void addPayment(String orderId, String id, long createdAt) {
    long changedAt = createdAt + (random.nextInt(4) == 0 ? delay() : random.nextLong(window / 2));
    Kind first =
        List.of(Kind.INSERT, Kind.TRANSITION, Kind.UPDATE, Kind.UPDATE).get(random.nextInt(4));
    // A row may fail, be touched or fail for another reason, and then succeed.
    int failures = Math.max(0, random.nextInt(6) - 2);
    for (int version = 0, versions = Math.max(1, failures + random.nextInt(4));
        version < versions;
        version++) {
      Payment.Failure failure =
          version < failures ? new Payment.Failure(CODES[random.nextInt(CODES.length)]) : null;
      long amount = Facts.money(1 + random.nextInt(4));
      long at = changedAt;
      report(
          version == 0 ? first : Kind.UPDATE,
          kind -> {
            boolean estimated = kind == Kind.SNAPSHOT && at > createdAt + window;
            return new Payment(
                orderId,
                id,
                amount,
                "EUR",
                Dimensions.NONE,
                estimated ? createdAt : at,
                version(kind, at, createdAt, estimated),
                failure);
          });
      changedAt += 1 + delay();
    }
  }

  private void report(Kind change, Function<Kind, Fact> as) {
    for (Kind kind : List.of(change, Kind.SNAPSHOT)) {
      Fact fact = as.apply(kind);
      if (random.nextInt(5) < (kind == Kind.SNAPSHOT ? 1 : 4)) {
        reports.addAll(Collections.nCopies(random.nextInt(8) == 0 ? 2 : 1, fact));
      }
    }
  }

  private Version version(Kind kind, long changedAt, long createdAt, boolean estimated) {
    return new Version(kind, changedAt, ++position, FileState.NONE, createdAt, estimated);
  }

  private long delay() {
    long[] delays = {
      5_000, window, window + 1, random.nextLong(2 * window), random.nextLong(longAfter), longAfter
    };
    return delays[random.nextInt(delays.length)];
  }
}
