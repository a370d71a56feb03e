package io.paylake.feed.alert;

import io.paylake.common.Input;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.ingest.evidence.SilentPartition;
import java.util.List;

/**
 * What one subtask of the join has counted since its last update.
 *
 * @param time the end of the last step that its watermark has passed
 * @param steps those that are not empty
 */
record AlertUpdate(
    int subtask, int subtasks, long time, List<StepCounts> steps, List<SilentPartition> silent) {
  static final Codec<AlertUpdate> CODEC = Codec.of(AlertUpdate::write, AlertUpdate::read);

  private void write(ByteWriter out) {
    out.writeUnsigned(subtask);
    out.writeUnsigned(subtasks);
    out.writeSigned(time);
    out.writeAll(steps, StepCounts::write);
    out.writeAll(
        silent,
        (partition, to) -> {
          to.writeEnum(partition.input());
          to.writeText(partition.name());
          to.writeSigned(partition.since());
          to.writeBoolean(partition.outage());
        });
  }

  private static AlertUpdate read(ByteReader in) {
    return new AlertUpdate(
        in.readSize(),
        in.readSize(),
        in.readSigned(),
        in.readAll(StepCounts::read),
        in.readAll(
            from ->
                new SilentPartition(
                    from.readEnum(Input.values()),
                    from.readText(),
                    from.readSigned(),
                    from.readBoolean())));
  }
}
