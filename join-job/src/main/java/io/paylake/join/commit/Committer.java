package io.paylake.join.commit;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.warehouse.erasure.ErasedUsers;
import io.paylake.warehouse.stream.CommitLineage;
import io.paylake.warehouse.stream.FreshStart;
import io.paylake.warehouse.stream.OpenFigures;
import io.paylake.warehouse.stream.StreamCommit;
import io.paylake.warehouse.stream.Submission;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.core.fs.Path;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The one committer of all tables. A commit is prepared with a checkpoint, and made when that
 * completes, or else when it is restored. {@link PendingCommits} holds it meanwhile, and {@link
 * RetryingCommitter} hands it to the warehouse's {@code StreamWriter}.
 */
public final class Committer extends AbstractStreamOperator<Void>
    implements OneInputStreamOperator<SubtaskReport, Void> {

  public static final String UID = "commit";

  private final Config jobConfig;
  private final FreshStart start;
  private final Submission submission;
  private final List<String> outdated;
  private final long lastHold;
  private final ErasedUsers erased;

  private transient ListState<CommitterState> checkpointed;
  private transient PendingCommits commits;
  private transient List<OpenFigures> openParts;
  private transient Map<Long, OpenFigures> openByCheckpoint;
  private transient @Nullable RetryingCommitter retrying;
  private transient volatile long committedAt;
  private transient volatile long frontier;

  /**
   * Makes a committer that begins at {@code start} unless Flink gives it state.
   *
   * @param outdated folders of earlier jobs' checkpoints, to delete
   * @param lastHold the last repair that had held the stream when this start was planned
   */
  public Committer(
      Config config,
      FreshStart start,
      Submission submission,
      List<String> outdated,
      long lastHold,
      ErasedUsers erased) {
    this.erased = erased;
    this.lastHold = lastHold;
    this.outdated = outdated;
    this.jobConfig = config;
    this.start = start;
    this.submission = submission;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    checkpointed = context.getOperatorStateStore().getListState(CommitterStateReader.descriptor());
    CommitterState state = CommitterState.withoutCheckpoint(start);
    CommitLineage lineage = start.lineage();
    for (CommitterState saved : checkpointed.get()) {
      state = saved;
      lineage = saved.lineage();
    }
    commits = new PendingCommits(jobConfig.rules(), state, start);
    openParts = new ArrayList<>();
    openByCheckpoint = new HashMap<>();
    frontier = Times.NONE;
    retrying = new RetryingCommitter(jobConfig, submission, start.frontier());
    retrying.claim(lineage, lastHold);
    commits.commitUpTo(Long.MAX_VALUE, this::commit);
    deleteOutdated();
  }

  /**
   * Comes after the claim. Until then a job that was taken for dead may still be writing to these
   * folders, and may turn out to be the one that goes on.
   */
  private void deleteOutdated() {
    for (String folder : outdated) {
      try {
        var path = new Path(folder);
        path.getFileSystem().delete(path, true);
      } catch (IOException e) {
        LOG.warn("The old checkpoints in {} cannot be deleted ({}).", folder, e.toString());
      }
    }
  }

  @Override
  public void open() {
    MetricGroup metrics = getMetricGroup().addGroup("paylake");
    metrics.gauge("lastCommitTime", () -> committedAt);
    metrics.gauge("sealedUntil", () -> frontier);
    for (Input input : Input.values()) {
      MetricGroup group = metrics.addGroup("input", input.label());
      InputProgressTracker counted = commits.input(input);
      group.gauge("read", () -> counted.totals().read());
      group.gauge("stored", () -> counted.totals().stored());
      group.gauge("late", () -> counted.totals().late());
      group.gauge("duplicates", () -> counted.totals().duplicates());
      group.gauge("filtered", () -> counted.totals().filtered());
      group.gauge("rejected", () -> counted.totals().rejected());
      group.gauge("superseded", () -> counted.totals().superseded());
      group.gauge("deferred", () -> counted.totals().deferred());
      group.gauge("deletes", () -> counted.totals().deletes());
    }
  }

  @Override
  public void processElement(StreamRecord<SubtaskReport> element) {
    if (element.getValue() instanceof SubtaskReport.Provisional part) {
      openParts.add(part.figures());
    } else {
      commits.add(element.getValue());
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    checkpointed.update(List.of(commits.prepare(context.getCheckpointId(), submission.token())));
    if (!openParts.isEmpty()) {
      openByCheckpoint.put(context.getCheckpointId(), OpenFigures.sum(openParts, erased));
      openParts.clear();
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    commits.commitUpTo(checkpointId, this::commit);
  }

  private void commit(StreamCommit commit) {
    OpenFigures open = openByCheckpoint.remove(commit.mark().checkpointId());
    Objects.requireNonNull(retrying).commit(commit, open);
    committedAt = System.currentTimeMillis();
    frontier = commit.frontier();
  }

  @Override
  public void close() throws Exception {
    IOUtils.closeAll(retrying);
    super.close();
  }
}
