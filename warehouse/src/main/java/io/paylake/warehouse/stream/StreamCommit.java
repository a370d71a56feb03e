package io.paylake.warehouse.stream;

import io.paylake.common.FlaggedTime;
import io.paylake.common.Progress;
import java.util.List;

/**
 * Everything that one checkpoint adds to the warehouse.
 *
 * @param progress one for each input, in their order
 * @param frontier the end of the last hour that is complete with this commit
 * @param earliestTime where the seals begin, if these are the first
 */
public record StreamCommit(
    CommitMark mark,
    List<StagedFiles> files,
    List<Progress> progress,
    long frontier,
    long earliestTime,
    List<FlaggedTime> flags) {}
