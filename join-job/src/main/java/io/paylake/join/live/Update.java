package io.paylake.join.live;

import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.common.codec.VerdictCodec;
import io.paylake.ingest.flink.CodecType;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.util.OutputTag;

/** What one subtask of the join has seen since its last update. It is fixed once emitted. */
public final class Update {
  static final OutputTag<Update> TAG =
      new OutputTag<>("live", new CodecType<>(Update.class, new Format()));

  final Sender sender;

  /** The time up to which both inputs have been heard; none if that is not to be said. */
  long heardUntil = Times.NONE;

  /** The end of the orders known to be suspect. */
  long suspectUntil = Times.NONE;

  // Provisional changes, from arrivals.
  final Totals minutes = new Totals();
  final Totals payments = new Totals();
  final UserChanges users = new UserChanges();

  // Rows that went to the tables.
  final Totals storedPayments = new Totals();
  final UserChanges storedUsers = new UserChanges();

  /** Orders past their deadline: unpaid ones to alert, and paid ones that may have an alert. */
  final List<Verdict> overdue = new ArrayList<>();

  /** A subtask, and the watermark with which all subtasks started. */
  record Sender(int subtask, int subtasks, long startWatermark) {}

  Update(Sender sender) {
    this.sender = sender;
  }

  /** An update on the wire. */
  public static final class Format implements Codec<Update> {
    @Override
    public void write(Update update, ByteWriter out) {
      out.writeUnsigned(update.sender.subtask());
      out.writeUnsigned(update.sender.subtasks());
      out.writeOptional(update.sender.startWatermark());
      out.writeOptional(update.heardUntil);
      out.writeOptional(update.suspectUntil);
      update.minutes.write(out);
      update.payments.write(out);
      update.users.write(out);
      update.storedPayments.write(out);
      update.storedUsers.write(out);
      out.writeAll(update.overdue, VerdictCodec.INSTANCE::write);
    }

    @Override
    public Update read(ByteReader in) {
      var update = new Update(new Sender(in.readSize(), in.readSize(), in.readOptional()));
      update.heardUntil = in.readOptional();
      update.suspectUntil = in.readOptional();
      update.minutes.read(in);
      update.payments.read(in);
      update.users.read(in);
      update.storedPayments.read(in);
      update.storedUsers.read(in);
      update.overdue.addAll(in.readAll(VerdictCodec.INSTANCE::read));
      return update;
    }
  }
}
