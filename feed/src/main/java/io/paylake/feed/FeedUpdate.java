package io.paylake.feed;

import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.MinuteMetrics.Group;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.common.codec.VerdictCodec;
import io.paylake.feed.publish.Sums;
import io.paylake.ingest.flink.CodecType;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.util.OutputTag;

/** What one subtask of the join has seen since its last update. It is fixed once emitted. */
final class FeedUpdate {
  static final OutputTag<FeedUpdate> TAG =
      new OutputTag<>(
          "live", new CodecType<>(FeedUpdate.class, Codec.of(FeedUpdate::write, FeedUpdate::read)));

  final Sender sender;

  /** The time up to which both inputs have been heard; none if that is not to be said. */
  long heardUntil = Times.NONE;

  /** The end of the orders known to be suspect. */
  long suspectUntil = Times.NONE;

  // Provisional changes, from arrivals.
  final WindowSums minutes = new WindowSums();
  final WindowSums payments = new WindowSums();
  final WindowSums attempts = new WindowSums();
  final UserChanges users = new UserChanges();

  // Rows that went to the tables.
  final WindowSums storedPayments = new WindowSums();
  final WindowSums storedAttempts = new WindowSums();
  final UserChanges storedUsers = new UserChanges();

  /** Orders past their deadline: unpaid ones to alert, and paid ones that may have an alert. */
  final List<Verdict> overdue = new ArrayList<>();

  /** A subtask, the watermark with which all subtasks started, and whether they count attempts. */
  record Sender(int subtask, int subtasks, long startWatermark, boolean countsAttempts) {}

  FeedUpdate(Sender sender) {
    this.sender = sender;
  }

  /** Adds a payment or a failed attempt to the provisional figures, or takes it away. */
  void count(Payment attempt, int sign) {
    count(attempt, sign, payments, attempts);
  }

  private void count(Payment attempt, int sign, WindowSums ofPayments, WindowSums ofAttempts) {
    Sums sums = sign > 0 ? Sums.of(attempt) : Sums.of(attempt).negated();
    if (!attempt.failed()) {
      ofPayments.add(WindowSums.groupOf(attempt), sums);
    }
    if (sender.countsAttempts()) {
      ofAttempts.add(Group.of(attempt), sums);
    }
  }

  void store(Payment attempt) {
    count(attempt, 1, storedPayments, storedAttempts);
  }

  static void write(FeedUpdate update, ByteWriter out) {
    out.writeUnsigned(update.sender.subtask());
    out.writeUnsigned(update.sender.subtasks());
    out.writeOptional(update.sender.startWatermark());
    out.writeBoolean(update.sender.countsAttempts());
    out.writeOptional(update.heardUntil);
    out.writeOptional(update.suspectUntil);
    update.minutes.write(out);
    update.payments.write(out);
    update.attempts.write(out);
    update.users.write(out);
    update.storedPayments.write(out);
    update.storedAttempts.write(out);
    update.storedUsers.write(out);
    out.writeAll(update.overdue, VerdictCodec.INSTANCE::write);
  }

  static FeedUpdate read(ByteReader in) {
    var update =
        new FeedUpdate(
            new Sender(in.readSize(), in.readSize(), in.readOptional(), in.readBoolean()));
    update.heardUntil = in.readOptional();
    update.suspectUntil = in.readOptional();
    update.minutes.read(in);
    update.payments.read(in);
    update.attempts.read(in);
    update.users.read(in);
    update.storedPayments.read(in);
    update.storedAttempts.read(in);
    update.storedUsers.read(in);
    update.overdue.addAll(in.readAll(VerdictCodec.INSTANCE::read));
    return update;
  }
}
