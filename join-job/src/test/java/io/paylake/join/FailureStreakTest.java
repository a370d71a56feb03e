package io.paylake.join;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Outages;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.nio.file.AccessDeniedException;
import java.sql.SQLException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.flink.runtime.checkpoint.CheckpointException;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.apache.flink.runtime.io.network.netty.exception.RemoteTransportException;
import org.apache.flink.runtime.jobmanager.scheduler.NoResourceAvailableException;
import org.apache.flink.runtime.jobmaster.JobMasterException;
import org.apache.flink.runtime.state.BackendBuildingException;
import org.apache.flink.util.FlinkExpectedException;
import org.apache.flink.util.SerializedThrowable;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.apache.kafka.common.errors.NotLeaderOrFollowerException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.rocksdb.RocksDBException;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.services.s3.model.S3Exception;

class FailureStreakTest {
  private final FailureStreak streak = new FailureStreak();

  static Stream<Throwable> outages() {
    return Stream.of(
        new IOException("Broken pipe"),
        new FileNotFoundException("x (No space left on device)"),
        new RocksDBException("While appending to file: 1.sst: No space left on device"),
        new BackendBuildingException("Restore failed", new SocketTimeoutException()),
        new RESTException(new ConnectException(), "Error occurred"),
        new RESTException("Unable to process (code: 429, type: x): slow down"),
        new ServiceUnavailableException("later"),
        new ServiceFailureException("oops"),
        new CommitFailedException("conflict"),
        s3(503),
        new SQLException("An I/O error occurred", "08006", new EOFException()),
        new SQLException("the database system is starting up", "57P03"),
        new SQLException("too many connections", "42000", 1203),
        new SQLiteException("locked", SQLiteErrorCode.SQLITE_BUSY),
        new NotLeaderOrFollowerException(),
        new TimeoutException("Heartbeat of TaskManager timed out."),
        new JobMasterException("TaskManager is no longer reachable."),
        new FlinkExpectedException("The TaskExecutor is shutting down."),
        new RemoteTransportException("Connection unexpectedly closed", null),
        new NoResourceAvailableException(),
        new CheckpointException(CheckpointFailureReason.CHECKPOINT_EXPIRED),
        Outages.withoutCause("The broker is down.", new ConnectException()),
        Outages.ofHttpStatus("The registry is down.", 502));
  }

  static Stream<Throwable> lastingFailures() {
    return Stream.of(
        new ForbiddenException("no"),
        new NotAuthorizedException("who"),
        new NoSuchTableException("dropped"),
        new NotFoundException(new FileNotFoundException("gone"), "gone"),
        s3(403),
        new SQLException("password authentication failed", "28P01"),
        new SQLException("no password was provided", "08004"),
        new SQLiteException("malformed", SQLiteErrorCode.SQLITE_CORRUPT),
        new SaslAuthenticationException("wrong password"),
        new AccessDeniedException("folder"),
        new IOException("Could not perform checkpoint", new NullPointerException()),
        new CheckpointException(
            CheckpointFailureReason.CHECKPOINT_ASYNC_EXCEPTION,
            new SerializedThrowable(new IllegalStateException())),
        new BackendBuildingException("Restore failed", new IOException("Unrecognized version")),
        new IOException(
            "Error while opening RocksDB", new RocksDBException("Bad table magic number")),
        new OutOfMemoryError("Java heap space"),
        Outages.ofHttpStatus("The registry refuses.", 401));
  }

  private static Throwable s3(int status) {
    return S3Exception.builder()
        .statusCode(status)
        .awsErrorDetails(AwsErrorDetails.builder().serviceName("S3").errorMessage("no").build())
        .build();
  }

  @ParameterizedTest
  @MethodSource("outages")
  void anOutageIsRetriedWithoutEnd(Throwable outage) {
    for (int tries = 0; tries < 10; tries++) {
      assertThat(streak.failed(new RuntimeException(new SerializedThrowable(outage)))).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("lastingFailures")
  void anyOtherFailureEndsTheJobAtItsThirdTry(Throwable failure) {
    assertThat(streak.failed(failure)).isEmpty();
    assertThat(streak.failed(failure)).isEmpty();
    assertThat(streak.failed(failure).orElseThrow()).hasMessageContaining("paylake run");
  }

  @Test
  void aCompletedCheckpointRenewsTheTriesAndAnOutageDoesNot() {
    var bug = new IllegalStateException("a bug");
    streak.failed(bug);
    streak.failed(bug);
    streak.checkpointCompleted();
    assertThat(streak.failed(bug)).isEmpty();
    assertThat(streak.failed(bug)).isEmpty();
    assertThat(streak.failed(new ConnectException())).isEmpty();
    assertThat(streak.failed(bug).orElseThrow())
        .hasMessageContaining("IllegalStateException: a bug");
  }
}
