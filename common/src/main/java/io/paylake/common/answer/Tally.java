package io.paylake.common.answer;

import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Outcome;
import io.paylake.common.Verdict;
import io.paylake.common.answer.MinuteMetrics.Group;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Adds verdicts up to {@link MinuteMetrics}. Tallies can be written out and merged, so the work may
 * be split in any way; once {@link #countUsers()} is called, only along disjoint sets of users.
 */
public final class Tally {
  /** The version of {@link #toBytes()}. */
  public static final int VERSION = 3;

  private final long windowMillis;
  private final Map<Group, GroupSums> groups = new HashMap<>();

  public Tally(Rules rules) {
    this.windowMillis = rules.windowMillis();
  }

  @SuppressWarnings("EnumOrdinal") // It runs for every order.
  public void add(Verdict verdict) {
    Order order = verdict.order();
    GroupSums sums = sums(Group.of(order));
    sums.orders++;
    sums.estimated += verdict.isUncertain() ? 1 : 0;
    Outcome outcome = verdict.outcome();
    if (outcome != null) {
      sums.outcomes[outcome.ordinal()]++;
    }
    sums.amount = Money.add(sums.amount, order.amount());
    sums.paidAmount = sums.paidAmount.add(verdict.paidAmount());
    if (verdict.paidInTime()) {
      long bucket = verdict.timeToPayMillis() * MinuteMetrics.BUCKETS / windowMillis;
      sums.histogram[(int) Math.min(bucket, MinuteMetrics.BUCKETS - 1)]++;
      if (order.userId() != null) {
        sums.users.writeText(order.userId());
      }
    }
  }

  /** Replaces the users' ids by the number of distinct ones. */
  public void countUsers() {
    groups.values().forEach(GroupSums::countUsers);
  }

  /** Returns the rows, in no particular order. */
  public List<MinuteMetrics> finish() {
    countUsers();
    List<MinuteMetrics> rows = new ArrayList<>(groups.size());
    groups.forEach((group, sums) -> rows.add(sums.toRow(group)));
    return rows;
  }

  public byte[] toBytes() {
    var out = new ByteWriter();
    groups.forEach(
        (group, sums) -> {
          group.write(out);
          sums.write(out);
        });
    return out.toByteArray();
  }

  /** Adds what another tally's {@link #toBytes()} returned. */
  public void merge(byte[] bytes) {
    merge(bytes, VERSION);
  }

  /**
   * Rewrites the bytes of an earlier version. The first has no count of estimated orders, and
   * neither it nor the second has outcomes.
   */
  public static byte[] upgrade(byte[] bytes, int version) {
    var tally = new Tally(Rules.DEFAULT);
    tally.merge(bytes, version);
    return tally.toBytes();
  }

  private void merge(byte[] bytes, int version) {
    for (var in = new ByteReader(bytes); in.hasMore(); ) {
      sums(Group.read(in)).merge(in, version);
    }
  }

  private GroupSums sums(Group group) {
    return groups.computeIfAbsent(group, unused -> new GroupSums());
  }

  private static final class GroupSums {
    final long[] histogram = new long[MinuteMetrics.BUCKETS];
    final long[] outcomes = new long[Outcome.values().length];

    /** Ids not counted yet. They pass through several tallies, and are read only in the last. */
    final ByteWriter users = new ByteWriter();

    boolean predatesOutcomes;
    long countedUsers;
    long orders;
    long estimated;
    BigDecimal amount = Money.ZERO;
    BigDecimal paidAmount = Money.ZERO;

    void countUsers() {
      Set<String> distinct = new HashSet<>();
      for (var in = new ByteReader(users.buffer(), users.size()); in.hasMore(); ) {
        distinct.add(in.readText());
      }
      countedUsers += distinct.size();
      users.clear();
    }

    MinuteMetrics toRow(Group group) {
      long paid = Arrays.stream(histogram).sum();
      List<Long> buckets = Arrays.stream(histogram).boxed().toList();
      return new MinuteMetrics(
          group,
          orders,
          paid,
          amount,
          paidAmount,
          countedUsers,
          estimated,
          predatesOutcomes ? List.of() : Arrays.stream(outcomes).boxed().toList(),
          buckets);
    }

    void write(ByteWriter out) {
      out.writeUnsigned(orders);
      out.writeSum(amount);
      out.writeSum(paidAmount);
      for (long count : histogram) {
        out.writeUnsigned(count);
      }
      out.writeUnsigned(countedUsers);
      out.writeUnsigned(users.size());
      out.append(users.buffer(), 0, users.size());
      out.writeUnsigned(estimated);
      out.writeBoolean(predatesOutcomes);
      for (long count : outcomes) {
        out.writeUnsigned(count);
      }
    }

    void merge(ByteReader in, int version) {
      orders += in.readUnsigned();
      amount = amount.add(in.readSum());
      paidAmount = paidAmount.add(in.readSum());
      for (int bucket = 0; bucket < histogram.length; bucket++) {
        histogram[bucket] += in.readUnsigned();
      }
      countedUsers += in.readUnsigned();
      int userBytes = in.readSize();
      users.append(in.buffer(), in.position(), userBytes);
      in.seek(in.position() + userBytes);
      estimated += version < 2 ? 0 : in.readUnsigned();
      predatesOutcomes |= version < VERSION || in.readBoolean();
      for (int outcome = 0; version == VERSION && outcome < outcomes.length; outcome++) {
        outcomes[outcome] += in.readUnsigned();
      }
    }
  }
}
