package io.paylake.warehouse;

import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.warehouse.table.ParquetInput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * A data file that a table names, and that is gone, cut short or damaged.
 *
 * @param fault ends the sentence "The file ..."
 */
public record LostFile(TypedTable<?> table, DataFile file, String fault) {
  private static final String DAMAGED = "is damaged";

  /** A read has met a lost file. */
  public static final class Unreadable extends PaylakeException {
    final TableName table;
    final String location;
    final String fault;

    Unreadable(TableName table, String location, String fault, String advice) {
      super("The file %s of %s %s. %s".formatted(location, table.label(), fault, advice));
      this.table = table;
      this.location = location;
      this.fault = fault;
    }
  }

  /** Looks at whether a file is there, with its size. */
  public static Optional<LostFile> bySize(TypedTable<?> table, DataFile file) {
    return sizeFault(table, file.location(), file.fileSizeInBytes())
        .map(fault -> new LostFile(table, file, fault));
  }

  /** Checks a file's checksums, which is much quicker than reading its rows. */
  public static Optional<LostFile> byChecksums(TypedTable<?> table, DataFile file) {
    try {
      ParquetInput.checkPages(table.iceberg().io().newInputFile(file), file.fileSizeInBytes());
      return Optional.empty();
    } catch (IOException | RuntimeException e) {
      return byContent(table, file);
    }
  }

  /** Reads all of a file. */
  static Optional<LostFile> byContent(TypedTable<?> table, DataFile file) {
    return contentFault(table, file.location(), file.fileSizeInBytes())
        .map(fault -> new LostFile(table, file, fault));
  }

  /**
   * Returns what to throw for a failed read, which may just as well be the network's fault or the
   * caller's.
   */
  static RuntimeException explain(
      TypedTable<?> table, String location, long bytes, RuntimeException failure) {
    try {
      Optional<String> fault =
          failure instanceof PaylakeException
              ? Optional.empty()
              : contentFault(table, location, bytes);
      if (fault.isPresent()) {
        var lost =
            new Unreadable(
                table.name(),
                location,
                fault.get(),
                "Put it back from a backup, or run \"paylake reconcile\", which says how to do without it.");
        lost.addSuppressed(failure);
        return lost;
      }
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
    }
    return failure;
  }

  /**
   * Returns the hours of the records that the figures lack without this file. A mere log has none.
   */
  public Optional<HourSpan> hours() {
    if (table.name().isFact()) {
      return Optional.of(HourSpan.around(table.firstTime(file), table.lastTime(file)));
    }
    boolean bearsOnFigures =
        table.name() == TableName.REJECTS
            || (table.name() == TableName.LATE_RECORDS && mayBePending());
    if (!bearsOnFigures
        || file.lowerBounds() == null
        || !file.lowerBounds().containsKey(idOf("event_time"))) {
      return Optional.empty();
    }
    return Optional.of(
        HourSpan.around(eventTime(file.lowerBounds()), eventTime(file.upperBounds())));
  }

  /** Returns whether it has its size, and only reading it shows the fault. */
  public boolean isDamaged() {
    return fault.equals(DAMAGED);
  }

  /** Returns whether the source has what it held. It does not know which records were deleted. */
  public boolean canBeRestated() {
    return table.name() != TableName.REJECTS && hours().isPresent();
  }

  /** Returns the error for whoever cannot do without it. */
  public PaylakeException toException() {
    return toException(hours().orElse(null));
  }

  Unreadable toException(@Nullable HourSpan toRestate) {
    String advice =
        toRestate != null && canBeRestated()
            ? "Put it back from a backup, or read its hours again with \"paylake restate --from %s --to %s\". If the source no longer has them,"
                .formatted(Times.format(toRestate.from()), Times.format(toRestate.to()))
            : "Put it back from a backup. If there is none,";
    return new Unreadable(
        table.name(),
        file.location(),
        fault,
        "%s \"paylake reconcile --accept-loss\" gives up its %,d %s."
            .formatted(advice, file.recordCount(), file.recordCount() == 1 ? "row" : "rows"));
  }

  private boolean mayBePending() {
    return file.nullValueCounts() == null
        || file.nullValueCounts().getOrDefault(idOf("applied_by"), 1L) > 0;
  }

  private long eventTime(Map<Integer, ByteBuffer> bounds) {
    return Math.floorDiv(
        Conversions.<Long>fromByteBuffer(Types.LongType.get(), bounds.get(idOf("event_time"))),
        1000);
  }

  private int idOf(String column) {
    return table.iceberg().schema().findField(column).fieldId();
  }

  private static Optional<String> sizeFault(TypedTable<?> table, String location, long bytes) {
    InputFile input = table.iceberg().io().newInputFile(location);
    if (!input.exists()) {
      return Optional.of("is missing");
    }
    return input.getLength() == bytes
        ? Optional.empty()
        : Optional.of("has %,d bytes in the place of %,d".formatted(input.getLength(), bytes));
  }

  /**
   * A file is only called damaged if the store gives all its bytes, and they still make no rows.
   */
  private static Optional<String> contentFault(TypedTable<?> table, String location, long bytes) {
    Optional<String> fault = sizeFault(table, location, bytes);
    if (fault.isPresent() || decodes(table, location, bytes)) {
      return fault;
    }
    try (InputStream in = table.iceberg().io().newInputFile(location).newStream()) {
      in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return decodes(table, location, bytes) ? Optional.empty() : Optional.of(DAMAGED);
  }

  private static boolean decodes(TypedTable<?> table, String location, long bytes) {
    table.requireColumns();
    try {
      table.decode(location, bytes);
      return true;
    } catch (RuntimeException e) {
      return false;
    }
  }
}
