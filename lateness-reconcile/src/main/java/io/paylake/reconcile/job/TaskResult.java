package io.paylake.reconcile.job;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.ingest.flink.CodecType;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;

/** One thing that a task hands to the committer. */
sealed interface TaskResult
    permits TaskResult.AddedFile,
        TaskResult.RemovedFile,
        TaskResult.JudgedHour,
        CorrectedFile,
        OrderSums {
  CodecType<TaskResult> TYPE =
      new CodecType<>(TaskResult.class, Codec.of(TaskResult::write, TaskResult::read));

  /** A data file to add, as {@link TypedTable#toBytes} describes it. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
  record AddedFile(TableName table, byte[] description) implements TaskResult {}

  record RemovedFile(TableName table, String location) implements TaskResult {}

  record JudgedHour(long hour, HourFigures figures) implements TaskResult {}

  private void write(ByteWriter out) {
    if (this instanceof AddedFile added) {
      out.writeUnsigned(0);
      out.writeEnum(added.table);
      out.writeBytes(added.description);
    } else if (this instanceof RemovedFile removed) {
      out.writeUnsigned(1);
      out.writeEnum(removed.table);
      out.writeText(removed.location);
    } else if (this instanceof CorrectedFile corrected) {
      out.writeUnsigned(3);
      corrected.writeFields(out);
    } else if (this instanceof OrderSums sums) {
      out.writeUnsigned(4);
      sums.writeFields(out);
    } else {
      out.writeUnsigned(2);
      out.writeSigned(((JudgedHour) this).hour);
      ((JudgedHour) this).figures.write(out);
    }
  }

  private static TaskResult read(ByteReader in) {
    return switch (in.readSize()) {
      case 0 -> new AddedFile(in.readEnum(TableName.values()), in.readBytes());
      case 1 -> new RemovedFile(in.readEnum(TableName.values()), in.readText());
      case 3 -> CorrectedFile.read(in);
      case 4 -> OrderSums.read(in);
      default -> new JudgedHour(in.readSigned(), HourFigures.read(in));
    };
  }
}
