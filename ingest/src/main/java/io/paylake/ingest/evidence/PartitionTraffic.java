package io.paylake.ingest.evidence;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What one partition has brought, and how long its pauses usually are. */
final class PartitionTraffic {
  /** The span over which shares are taken: so long that an outage in it changes them little. */
  static final long RECENT_MILLIS = 7 * Times.DAY;

  private static final int TURNS_TO_JUDGE = 10;
  private static final int TURNS_REMEMBERED = 100;

  private static final double LEAST_FOR_A_HABIT = 10;

  final Input input;
  final String name;
  final List<Silence> silences = new ArrayList<>();
  private final CountSeries byHour = new CountSeries(Times.HOUR);

  final Pace pace = new Pace();
  final BatchHabit batches = new BatchHabit();

  /** The time of its newest record or marker that the watermark has reached. */
  long heardUntil = Times.NONE;

  long watermark = Times.NONE;
  long idleAfterMillis;

  /**
   * Where its last silence ended. A backlog that is still being read begins no other before that.
   */
  long judgedUntil = Times.NONE;

  /** Whether it has been silent for so long that it is no longer expected back. */
  boolean retired;

  /** How often it has brought records after another partition had. */
  private long turns;

  private long longestPause;
  private long earlierLongestPause;

  PartitionTraffic(Input input, String name) {
    this.input = input;
    this.name = name;
  }

  /** Returns the silence that has not ended, if there is one. */
  @Nullable Silence silence() {
    Silence last = silences.isEmpty() ? null : silences.get(silences.size() - 1);
    return last != null && last.isOngoing() ? last : null;
  }

  void add(Span span) {
    byHour.add(span);
    if (span.newest() > heardUntil) {
      pace.add(span.count(), heardUntil == Times.NONE ? 0 : span.newest() - heardUntil);
      heardUntil = span.newest();
      retired = false;
    }
  }

  /**
   * Takes a pause, measured in the records that the other partitions brought meanwhile. A producer
   * without keys fills one partition at a time, so its pauses are long.
   *
   * @param doubted whether it was taken for an outage, which raises the usual length only a little
   */
  void addPause(double records, boolean doubted) {
    double limit = doubted ? Math.max(TURNS_TO_JUDGE, 1.5 * usualPause()) : records;
    longestPause = Math.max(longestPause, Math.round(Math.min(records, limit)));
    if (++turns % TURNS_REMEMBERED == 0) {
      earlierLongestPause = longestPause;
      longestPause = 0;
    }
  }

  private long usualPause() {
    return Math.max(longestPause, earlierLongestPause);
  }

  boolean hasPausedLessThan(double records) {
    return turns >= TURNS_TO_JUDGE && records > usualPause();
  }

  /** Returns its share of its input up to its last record. It errs on the low side. */
  double share(ShopTraffic traffic) {
    long from = Times.hourOf(heardUntil - RECENT_MILLIS);
    double own = byHour.sum(from, Long.MAX_VALUE);
    return Math.max(0, own - Math.sqrt(own))
        / (Math.max(own, traffic.count(input, from, heardUntil)) + 1);
  }

  /**
   * Returns whether on two of the last seven days it stopped at about this time, while the others
   * went on.
   */
  boolean usuallyPausesNow(ShopTraffic traffic, double share) {
    CountSeries all = traffic.byMinute.get(input);
    LongPredicate paused =
        hour ->
            byHour.sum(hour, hour + Times.HOUR) == 0
                && share * all.sum(hour, hour + Times.HOUR) >= LEAST_FOR_A_HABIT;
    return LongStream.rangeClosed(1, 7)
            .map(days -> Times.hourOf(heardUntil) - days * Times.DAY)
            .filter(hour -> byHour.sum(hour - Times.HOUR, hour + Times.HOUR) > 0)
            .filter(hour -> paused.test(hour + Times.HOUR) || paused.test(hour + 2 * Times.HOUR))
            .count()
        >= 2;
  }

  void dropBefore(long hour) {
    byHour.dropBefore(hour - ShopTraffic.HISTORY_MILLIS);
  }

  void write(ByteWriter out) {
    out.writeEnum(input);
    out.writeText(name);
    out.writeOptional(heardUntil);
    out.writeOptional(watermark);
    out.writeBoolean(retired);
    out.writeUnsigned(idleAfterMillis);
    out.writeOptional(judgedUntil);
    out.writeUnsigned(turns);
    out.writeUnsigned(longestPause);
    out.writeUnsigned(earlierLongestPause);
    byHour.write(out);
    pace.write(out);
    batches.write(out);
    out.writeAll(silences, Silence::write);
  }

  static PartitionTraffic read(ByteReader in) {
    var partition = new PartitionTraffic(in.readEnum(Input.values()), in.readText());
    partition.heardUntil = in.readOptional();
    partition.watermark = in.readOptional();
    partition.retired = in.readBoolean();
    partition.idleAfterMillis = in.readUnsigned();
    partition.judgedUntil = in.readOptional();
    partition.turns = in.readUnsigned();
    partition.longestPause = in.readUnsigned();
    partition.earlierLongestPause = in.readUnsigned();
    partition.byHour.read(in);
    partition.pace.read(in);
    partition.batches.read(in);
    partition.silences.addAll(in.readAll(Silence::read));
    return partition;
  }
}
