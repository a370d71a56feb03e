package io.paylake.reconcile.job;

import io.paylake.warehouse.TypedTable;
import java.util.List;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.apache.iceberg.DataFile;

/** An operator of the batch job. It gathers its input, and does its work in {@link #finish()}. */
abstract class BatchStage<O> extends AbstractStreamOperator<O> {
  /** The side output for files and figures, which go to the process that commits. */
  static final OutputTag<TaskResult> RESULTS = new OutputTag<>("results", TaskResult.TYPE);

  final Plan plan;

  BatchStage(Plan plan) {
    this.plan = plan;
  }

  /** Returns the index of this parallel instance. */
  final int task() {
    return getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
  }

  final void emit(O element) {
    output.collect(new StreamRecord<>(element));
  }

  final void report(TaskResult result) {
    output.collect(RESULTS, new StreamRecord<>(result));
  }

  final void reportAdded(TypedTable<?> table, List<DataFile> files) {
    files.forEach(
        file -> report(new TaskResult.AddedFile(table.name(), table.toBytes(List.of(file)))));
  }
}
