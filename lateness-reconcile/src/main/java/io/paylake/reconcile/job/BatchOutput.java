package io.paylake.reconcile.job;

import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;

/** All that the job's tasks reported: files to add and to remove, and each hour's figures. */
record BatchOutput(List<TaskResult> results) {
  static final BatchOutput NONE = new BatchOutput(List.of());

  List<DataFile> added(TypedTable<?> table) {
    return all(TaskResult.AddedFile.class)
        .filter(file -> file.table() == table.name())
        .flatMap(file -> table.fromBytes(file.description()).stream())
        .toList();
  }

  /** Returns the locations of the files to remove. */
  List<String> removed(TableName table) {
    return all(TaskResult.RemovedFile.class)
        .filter(file -> file.table() == table)
        .map(TaskResult.RemovedFile::location)
        .toList();
  }

  /** Returns the figures of the judged hours that hold any record. */
  Map<Long, HourFigures> figures() {
    return all(TaskResult.JudgedHour.class)
        .collect(Collectors.toMap(TaskResult.JudgedHour::hour, TaskResult.JudgedHour::figures));
  }

  List<OrderSums> sums() {
    return all(OrderSums.class).toList();
  }

  Collection<CorrectedFile> correctedFiles() {
    return all(CorrectedFile.class)
        .collect(Collectors.toMap(CorrectedFile::key, file -> file, CorrectedFile::merge))
        .values();
  }

  private <T extends TaskResult> Stream<T> all(Class<T> kind) {
    return results.stream().filter(kind::isInstance).map(kind::cast);
  }
}
