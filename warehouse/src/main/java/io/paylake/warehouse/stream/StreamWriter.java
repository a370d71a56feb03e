package io.paylake.warehouse.stream;

import io.paylake.common.FlaggedTime;
import io.paylake.common.Missing;
import io.paylake.common.Times;
import io.paylake.warehouse.Frontier;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.ProgressRow;
import io.paylake.warehouse.table.Seal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * The one stream that may write a warehouse.
 *
 * <p>Iceberg has no transaction across tables, so a commit goes to the data tables, then to {@code
 * progress}, then to {@code seals}, and marks each. Both methods can be repeated after any failure,
 * whether or not the catalog applied the step that failed. Neither deletes a file.
 */
public final class StreamWriter {
  private static final String TOKEN = "paylake.stream.writer";

  private final Warehouse warehouse;
  private final Submission submission;
  private final long frontierAtStart;
  private long markedUntil = Times.NONE;

  /** Takes the end of sealed time as the job saw it when it set the join's first watermark. */
  public StreamWriter(Warehouse warehouse, Submission submission, long frontierAtStart) {
    this.warehouse = warehouse;
    this.submission = submission;
    this.frontierAtStart = frontierAtStart;
  }

  /**
   * Checks the state against the tables, and then writes this job's token to each, which shuts any
   * earlier job out.
   *
   * @throws StreamRefusedException before any change, if the state does not fit
   */
  public void claim(CommitLineage lineage) {
    if (submission.token().equals(lineage.writtenBy())) {
      StreamTable.ALL.forEach(table -> requireToken(refreshed(table)));
    }
    lineage.check(warehouse);
    for (TableName name : StreamTable.ALL) {
      TypedTable<?> table = warehouse.table(name);
      if (!submission.token().equals(table.property(TOKEN))) {
        GuardedCommit commit = table.newCommit().set(TOKEN, submission.token());
        if (name == TableName.PROGRESS) {
          submission.addHeartbeat(commit, System.currentTimeMillis());
        }
        commit.require(properties -> lineage.check(name, properties)).commit();
      }
    }
  }

  /**
   * Makes whatever part of a commit has not been made. Commits must come in their order.
   *
   * @throws StreamRefusedException if another job has taken over
   */
  public void commit(StreamCommit commit, long now) {
    takeOverFrontier();
    // A copy may number its partition specs anew, so a made commit's files may not be decoded.
    boolean owed = isMissing(TableName.FAILED_PAYMENTS, commit);
    long failedAhead = owed ? StreamTable.failedAhead(warehouse, commit) : 0;
    for (TableName name : StreamTable.DATA) {
      if (commit.files().stream().anyMatch(staged -> staged.table() == name)
          && isMissing(name, commit)) {
        marked(name, commit)
            .set(StreamTable.RECEIVED, StreamTable.received(name, commit.progress(), failedAhead))
            .append(commit.filesOf(warehouse.table(name)));
      }
    }
    if (isMissing(TableName.PROGRESS, commit)) {
      CommitMark mark = commit.mark();
      List<ProgressRow> rows =
          commit.progress().stream()
              .map(p -> new ProgressRow(p, mark.epoch(), mark.sequence(), mark.checkpointId(), now))
              .toList();
      submission
          .addHeartbeat(marked(TableName.PROGRESS, commit), now)
          .set(OpenFlags.PROPERTY, OpenFlags.format(commit.flags()))
          .append(warehouse.progress().write(rows));
    }
    if (commit.frontier() > warehouse.frontier().read()) {
      seal(commit, now);
    }
    if (commit.frontier() > markedUntil) {
      warehouse.writeSuccessMarkers();
      markedUntil = commit.frontier();
    }
  }

  /** Writes what is open at a commit that is about to be made. */
  public void publish(CommitMark commit, OpenFigures open) {
    new OpenFiguresFiles(warehouse.progress()).write(commit, open);
  }

  /** Makes the commits that a stream which has ended still owes, and shuts that stream out. */
  public static void finish(Warehouse warehouse, CommitLineage lineage) {
    var writer =
        new StreamWriter(warehouse, Submission.withoutHeartbeat(), warehouse.frontier().read());
    writer.claim(lineage);
    lineage.pending().forEach(commit -> writer.commit(commit, System.currentTimeMillis()));
  }

  /**
   * Returns whether a property says which job writes, which is not part of a warehouse's content.
   */
  public static boolean isOfJob(String property) {
    return property.equals(TOKEN) || property.equals(StreamHeartbeat.PROPERTY);
  }

  /** Gives the heartbeat up after a clean stop, so that a start elsewhere need not wait. */
  public static void release(Warehouse warehouse, String token) {
    TypedTable<?> progress = warehouse.progress().refresh();
    if (token.equals(progress.property(TOKEN))) {
      progress
          .newCommit()
          .require(properties -> requireToken(warehouse, token, properties))
          .remove(StreamHeartbeat.PROPERTY)
          .commit();
    }
  }

  /** From here on only the stream moves the frontier. Before, a {@code load} may have. */
  private void takeOverFrontier() {
    if (refreshed(TableName.SEALS).containsKey(Frontier.STREAM_ID)) {
      return;
    }
    warehouse
        .seals()
        .newCommit()
        .require(this::requireToken)
        .require(
            properties -> {
              if (Frontier.in(properties) != frontierAtStart) {
                throw new StreamRefusedException(
                    "A load sealed time up to %s while the stream was starting. Run it again."
                        .formatted(Times.format(Frontier.in(properties))));
              }
            })
        .set(Frontier.STREAM_ID, submission.token())
        .commit();
  }

  private void seal(StreamCommit commit, long now) {
    Map<String, Long> snapshots = new TreeMap<>();
    for (TableName name : StreamTable.DATA) {
      Snapshot snapshot = warehouse.table(name).refresh().iceberg().currentSnapshot();
      if (snapshot != null) {
        snapshots.put(name.label(), snapshot.snapshotId());
      }
    }
    long checkpointId = commit.mark().checkpointId();
    warehouse
        .frontier()
        .advance(
            commit.frontier(),
            commit.earliestTime() < commit.frontier() ? commit.earliestTime() : Times.NONE,
            hour -> {
              List<FlaggedTime> flagged =
                  commit.flags().stream().filter(time -> time.touchesHour(hour)).toList();
              return new Seal(
                  hour,
                  now,
                  checkpointId,
                  snapshots,
                  flagged.stream().map(FlaggedTime::flag).collect(Collectors.toSet()),
                  flagged.stream()
                      .map(FlaggedTime::partition)
                      .filter(Objects::nonNull)
                      .distinct()
                      .sorted()
                      .toList(),
                  flagged.stream().map(FlaggedTime::missing).reduce(Missing.NONE, Missing::plus),
                  hour + Times.HOUR);
            },
            marked(TableName.SEALS, commit));
  }

  private boolean isMissing(TableName table, StreamCommit commit) {
    Map<String, String> properties = refreshed(table);
    requireToken(properties);
    return CommitMark.sequenceIn(properties) < commit.mark().sequence();
  }

  private GuardedCommit marked(TableName table, StreamCommit commit) {
    String mark = commit.mark().toString();
    return warehouse
        .table(table)
        .newCommit()
        .require(this::requireToken)
        .require(
            properties -> {
              if (CommitMark.sequenceIn(properties) >= commit.mark().sequence()) {
                throw new IllegalStateException("An earlier attempt has just made commit " + mark);
              }
            })
        .set(CommitMark.PROPERTY, mark)
        .describe(CommitMark.PROPERTY, mark);
  }

  private void requireToken(Map<String, String> properties) {
    requireToken(warehouse, submission.token(), properties);
  }

  private static void requireToken(
      Warehouse warehouse, String token, Map<String, String> properties) {
    if (!token.equals(properties.get(TOKEN))) {
      throw new StreamRefusedException(
          "Another stream has taken over the warehouse in %s, so this one commits nothing more."
              .formatted(warehouse.describe()));
    }
  }

  private Map<String, String> refreshed(TableName table) {
    return warehouse.table(table).refresh().iceberg().properties();
  }

  /** Returns the token of the submission that last took the warehouse over. */
  public static @Nullable String lastToken(Warehouse warehouse) {
    return warehouse.progress().property(TOKEN);
  }
}
