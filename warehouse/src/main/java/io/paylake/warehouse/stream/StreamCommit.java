package io.paylake.warehouse.stream;

import io.paylake.common.FlaggedTime;
import io.paylake.common.Progress;
import io.paylake.warehouse.TypedTable;
import java.util.List;
import org.apache.iceberg.DataFile;

/**
 * Everything that one checkpoint adds to the warehouse.
 *
 * @param progress one for each input, in their order
 * @param frontier the end of the last hour that is complete with this commit
 * @param earliestTime where the seals begin, if these are the first
 * @param flags flagged time, and the outages in unsealed time
 */
public record StreamCommit(
    CommitMark mark,
    List<StagedFiles> files,
    List<Progress> progress,
    long frontier,
    long earliestTime,
    List<FlaggedTime> flags) {

  List<DataFile> filesOf(TypedTable<?> table) {
    return files.stream()
        .filter(staged -> staged.table() == table.name())
        .flatMap(staged -> table.fromBytes(staged.encoded()).stream())
        .toList();
  }
}
