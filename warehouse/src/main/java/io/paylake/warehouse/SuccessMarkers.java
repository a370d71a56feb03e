package io.paylake.warehouse;

import io.paylake.common.FlaggedTime.Flag;
import io.paylake.warehouse.table.Correction;
import io.paylake.warehouse.table.Seal;
import io.paylake.warehouse.table.Selection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.OutputFile;

/**
 * An empty file for each hour that is sealed and not suspect, for schedulers that watch files:
 * {@code sealed/2026-03-02T10/_SUCCESS} in the folder of {@code seals}, by the hour in UTC.
 */
final class SuccessMarkers {
  private static final DateTimeFormatter HOUR =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH").withZone(ZoneOffset.UTC);

  private final TypedTable<Seal> seals;
  private final TypedTable<Correction> corrections;

  SuccessMarkers(TypedTable<Seal> seals, TypedTable<Correction> corrections) {
    this.seals = seals;
    this.corrections = corrections;
  }

  /** Markers are written oldest first, so after a crash the missing ones follow the last found. */
  void writeMissing() {
    List<Long> hours =
        seals.refresh().rows().stream()
            .filter(seal -> !seal.flags().contains(Flag.SUSPECT))
            .map(Seal::hour)
            .sorted()
            .toList();
    int next = hours.size();
    while (next > 0 && !exists(hours.get(next - 1))) {
      next--;
    }
    hours.subList(next, hours.size()).forEach(this::write);
    corrections
        .refresh()
        .scan(
            Expressions.equal("cleared", true),
            Selection.ALL,
            row -> {
              if (row.cleared() && !exists(row.hour())) {
                write(row.hour());
              }
            });
  }

  private boolean exists(long hour) {
    return marker(hour).toInputFile().exists();
  }

  private void write(long hour) {
    try {
      marker(hour).createOrOverwrite().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private OutputFile marker(long hour) {
    Table table = seals.iceberg();
    String folder = table.location() + "/sealed/" + HOUR.format(Instant.ofEpochMilli(hour));
    return table.io().newOutputFile(folder + "/_SUCCESS");
  }
}
