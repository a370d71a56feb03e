package io.paylake.warehouse.table;

import static io.paylake.warehouse.table.Columns.LONG;
import static io.paylake.warehouse.table.Columns.TEXT;
import static io.paylake.warehouse.table.Columns.TIME;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.PartitionProgress;
import io.paylake.common.Progress;
import java.util.Locale;
import java.util.Map;

/** The {@code progress} table. A selection must include {@code stream}. */
record ProgressLayout() implements Layout<ProgressRow> {
  private static final int PARTITION_COLUMNS = 7;

  @Override
  public Columns columns() {
    var partition =
        new Columns()
            .required("name", TEXT, "The Kafka topic and partition, or the files.")
            .required("position", LONG, "The next offset to read; for files, the rows read.")
            .required("oldest_open_position", LONG, "No earlier record is still in the join.")
            .optional("newest_time", TIME, "The greatest event time read.")
            .optional("watermark", TIME, "The partition's watermark.")
            .required(
                "state", TEXT, "active, ahead, idle, unreachable, finished, unassigned or waiting.")
            .optional("topic_id", TEXT, "Kafka's id of the topic. One made anew has another.");
    return new Columns()
        .required("stream", TEXT, "The input: orders or payments.")
        .required("rows_read", LONG, "Rows read in this epoch: the sum of the next nine columns.")
        .required("stored", LONG, "Rows written to the input's table.")
        .required("late", LONG, "Rows written to late_records.")
        .required("duplicates", LONG, "Rows dropped as copies.")
        .required("filtered", LONG, "Rows that are not orders or payments.")
        .required("rejected", LONG, "Rows written to rejects.")
        .required("open", LONG, "Rows that the join still holds.")
        .optional("superseded", LONG, "Versions dropped for another version of their row.")
        .optional("deferred", LONG, "Updates written to late_records, for reconcile to look up.")
        .optional("deletes", LONG, "A change log's deletes, which change nothing.")
        .optional("watermark", TIME, "This input's own watermark.")
        .optional("join_watermark", TIME, "The time up to which the join has closed.")
        .list("partitions", partition, "How far each partition has been read.")
        .optionalMap("unusable", TEXT, LONG, "Topics and files with no usable row, and their rows.")
        .map("arrival_delay", LONG, LONG, "This commit's records by delay (upper bound in ms).")
        .map("disorder", LONG, LONG, "This commit's records by disorder (upper bound in ms).")
        .required("epoch", LONG, "Counts run within an epoch. A recovery starts a new one.")
        .required("sequence", LONG, "The commit's number. The greatest holds an epoch's totals.")
        .required("checkpoint_id", LONG, "The Flink checkpoint.")
        .time("committed_at", "When the commit was made.");
  }

  @Override
  public long time(ProgressRow row) {
    return row.committedAt();
  }

  @Override
  public void write(ProgressRow row, RowOutput out) {
    Progress progress = row.progress();
    Counts counts = progress.counts();
    out.text(progress.input().label());
    out.number(counts.read());
    out.number(counts.stored());
    out.number(counts.late());
    out.number(counts.duplicates());
    out.number(counts.filtered());
    out.number(counts.rejected());
    out.number(counts.open());
    out.number(counts.superseded());
    out.number(counts.deferred());
    out.number(counts.deletes());
    out.time(progress.watermark());
    out.time(progress.joinWatermark());
    out.repeated(progress.partitions(), PARTITION_COLUMNS, each -> writePartition(each, out));
    out.repeated(
        progress.unusable().entrySet(),
        2,
        source -> {
          out.text(source.getKey());
          out.number(source.getValue());
        });
    writeHistogram(progress.arrivalDelay(), out);
    writeHistogram(progress.disorder(), out);
    out.number(row.epoch());
    out.number(row.sequence());
    out.number(row.checkpointId());
    out.time(row.committedAt());
  }

  @Override
  public ProgressRow read(RowInput in) {
    var progress =
        new Progress(
            Input.ofLabel(in.text()),
            new Counts(
                in.number(),
                in.number(),
                in.number(),
                in.number(),
                in.number(),
                in.number(),
                in.number(),
                in.count(),
                in.count(),
                in.count()),
            in.time(),
            in.time(),
            in.list(PARTITION_COLUMNS, () -> readPartition(in)),
            in.map(in::text, in::number),
            in.map(in::number, in::number),
            in.map(in::number, in::number));
    return new ProgressRow(progress, in.number(), in.number(), in.number(), in.time());
  }

  private static void writePartition(PartitionProgress partition, RowOutput out) {
    out.text(partition.partition());
    out.number(partition.position());
    out.number(partition.oldestOpenPosition());
    out.time(partition.newestTime());
    out.time(partition.watermark());
    out.text(partition.state().label());
    out.text(partition.topicId());
  }

  private static PartitionProgress readPartition(RowInput in) {
    return new PartitionProgress(
        in.text(),
        in.number(),
        in.number(),
        in.time(),
        in.time(),
        PartitionProgress.State.valueOf(in.text().toUpperCase(Locale.ROOT)),
        in.optionalText());
  }

  private static void writeHistogram(Map<Long, Long> histogram, RowOutput out) {
    out.repeated(
        histogram.entrySet(),
        2,
        bucket -> {
          out.number(bucket.getKey());
          out.number(bucket.getValue());
        });
  }
}
