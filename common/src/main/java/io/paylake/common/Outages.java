package io.paylake.common;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.ObjectStreamException;
import java.io.UTFDataFormatException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/**
 * Decides whether a failure is an outage, which can heal while the stream waits. Any other, such as
 * a refused password, a dropped table, a bug or damaged state, needs someone to act.
 *
 * <p>Libraries' exceptions are known by name, since every module asks here and none has them all.
 */
public final class Outages {
  /**
   * How often work is tried after failures that cannot heal, in case a connection had gone stale.
   */
  public static final int TRIES_WITHOUT_OUTAGE = 3;

  private static final int LONGEST_CHAIN = 50;

  /** These show an outage wherever they stand among the causes, and so do their subclasses. */
  private static final Set<String> OUTAGE_TYPES =
      Set.of(
          Outage.class.getName(),
          "java.net.SocketException",
          "java.net.SocketTimeoutException",
          "java.net.UnknownHostException",
          "java.sql.SQLRecoverableException",
          "java.sql.SQLTransientException",
          "java.util.concurrent.TimeoutException",
          "org.apache.flink.runtime.io.network.netty.exception.TransportException",
          "org.apache.flink.runtime.jobmanager.scheduler.NoResourceAvailableException",
          "org.apache.flink.runtime.rpc.exceptions.RpcException",
          "org.apache.iceberg.exceptions.CommitFailedException",
          "org.apache.iceberg.exceptions.CommitStateUnknownException",
          "org.apache.iceberg.exceptions.ServiceFailureException",
          "org.apache.iceberg.exceptions.ServiceUnavailableException",
          "org.apache.kafka.common.errors.RetriableException",
          "software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException",
          "software.amazon.awssdk.core.exception.ApiCallTimeoutException");

  /** With no cause of their own, these tell of a lost TaskManager or of a checkpoint cut short. */
  private static final Pattern CLUSTER_TYPES =
      Pattern.compile(
          "org\\.apache\\.flink\\.(util\\.Flink(Expected)?Exception|runtime\\.(checkpoint\\.CheckpointException"
              + "|(execution|io\\.network|jobmaster|resourcemanager|taskexecutor)\\..*))");

  /** RocksDB, Iceberg's REST client and the AWS SDK tell these only in their messages. */
  private static final Pattern OUTAGE_WORDS =
      Pattern.compile(
          "No space left on device|Disk quota exceeded|Too many open files|Input/output error"
              + "|lost leadership|(\\(code|Status Code): (408|429|5\\d\\d)\\b");

  /** A file that is missing, forbidden or damaged stays so. */
  private static final List<Class<? extends IOException>> BAD_FILE_TYPES =
      List.of(
          AccessDeniedException.class,
          EOFException.class,
          FileAlreadyExistsException.class,
          FileNotFoundException.class,
          NoSuchFileException.class,
          NotDirectoryException.class,
          ObjectStreamException.class,
          UTFDataFormatException.class,
          ZipException.class);

  /**
   * A connection, a read-only standby, a conflict, resources, a lock, a shutdown and the system.
   */
  private static final Pattern SQL_STATES = Pattern.compile("(08|25006|40|53|55P03|57|58).*");

  /**
   * A full disk, limits on connections, a lock and a read-only standby, which have no such state.
   */
  private static final Set<Integer> MYSQL_CODES = Set.of(1021, 1114, 1203, 1205, 1226, 1290);

  /** Busy, locked, an I/O error, full, cannot open, and a race for a lock. */
  private static final Set<Integer> SQLITE_CODES = Set.of(5, 6, 10, 13, 14, 15);

  private Outages() {}

  /** An outage whose cause is not at hand. */
  private static final class Outage extends PaylakeException {
    Outage(String message) {
      super(message);
    }
  }

  public static boolean canHeal(Throwable failure) {
    return canHeal(
        Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
            .limit(LONGEST_CHAIN)
            .toList());
  }

  /** Judges a failure that is given as its chain of causes, from the outermost to the root. */
  public static boolean canHeal(List<Throwable> causes) {
    Throwable root = causes.get(causes.size() - 1);
    return causes.stream().anyMatch(Outages::showsOutage)
        || CLUSTER_TYPES.matcher(root.getClass().getName()).matches()
        || isFailedIo(root, causes);
  }

  /** Returns a failure that heals if its cause does, but omits it, as it may quote a password. */
  public static PaylakeException withoutCause(String message, Throwable cause) {
    return canHeal(cause) ? new Outage(message) : new PaylakeException(message);
  }

  /** Returns the failure for an HTTP answer with this status. */
  public static PaylakeException ofHttpStatus(String message, int status) {
    return status == 408 || status == 429 || status >= 500
        ? new Outage(message)
        : new PaylakeException(message);
  }

  private static boolean showsOutage(Throwable cause) {
    for (Class<?> type = cause.getClass(); type != null; type = type.getSuperclass()) {
      if (OUTAGE_TYPES.contains(type.getName())) {
        return true;
      }
    }
    if (cause instanceof SQLException sql && isOutage(sql)) {
      return true;
    }
    return OUTAGE_WORDS.matcher(String.valueOf(cause.getMessage())).find();
  }

  private static boolean isOutage(SQLException failure) {
    if (failure.getClass().getName().startsWith("org.sqlite.")) {
      return SQLITE_CODES.contains(failure.getErrorCode());
    }
    String state = String.valueOf(failure.getSQLState());
    // PostgreSQL's driver reports a missing password as a rejected connection.
    boolean noPassword = state.equals("08004") && failure.getErrorCode() == 0;
    return (SQL_STATES.matcher(state).matches() && !noPassword)
        || MYSQL_CODES.contains(failure.getErrorCode());
  }

  /**
   * Only the root counts, since Flink wraps bugs in IOExceptions too. During a restore it also
   * throws plain ones for bytes that make no sense, so there the system must have thrown it.
   */
  private static boolean isFailedIo(Throwable root, List<Throwable> causes) {
    if (!(root instanceof IOException)
        || String.valueOf(root.getMessage()).contains("Not a directory")
        || root.getClass().getName().contains(".jackson.")
        || BAD_FILE_TYPES.stream().anyMatch(type -> type.isInstance(root))) {
      return false;
    }
    StackTraceElement[] frames = root.getStackTrace();
    return root.getClass() != IOException.class
        || !isOfState(causes)
        || (frames.length > 0 && frames[0].isNativeMethod());
  }

  /** Returns whether a failure arose in restoring or reading Flink's state. */
  public static boolean isOfState(List<Throwable> causes) {
    return causes.stream()
        .map(cause -> cause.getClass().getSimpleName())
        .anyMatch(
            name -> name.equals("BackendBuildingException") || name.equals("RocksDBException"));
  }
}
