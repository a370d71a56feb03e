package io.paylake.runtime;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Reject;
import io.paylake.common.config.Config;
import io.paylake.common.config.SourceConfig;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.RejectRow;
import io.paylake.warehouse.table.Selection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.lang3.mutable.MutableLong;
import org.apache.iceberg.DataFile;

/**
 * Says why any of an input was rejected in a run, or most of it late or filtered, and what to do.
 */
public record InputWarnings(
    Config config, Warehouse warehouse, Input input, long startedAt, boolean recovered) {
  private static final int SAMPLE = 1_000;
  private static final long SAMPLE_BYTES = 16 << 20;

  /** Conflicts may also be found among the records that were open before the run. */
  public List<String> explain(Counts counts, long openBefore) {
    long unfiltered = counts.unfiltered();
    if (counts.filtered() > 0 && unfiltered == 0 && counts.deletes() == 0) {
      return List.of(
          "All %,d %s rows were filtered. Compare %2$s.where with the data: `paylake check` shows it."
              .formatted(counts.read(), input.label()));
    }
    List<String> troubles = new ArrayList<>();
    if (counts.rejected() > 0) {
      troubles.add(
          share(counts.rejected(), unfiltered + openBefore) + " were rejected" + whyRejected());
    }
    if (unfiltered > 0 && 2 * counts.late() > unfiltered) {
      troubles.add(share(counts.late(), unfiltered) + " were late" + whyLate());
    }
    return troubles;
  }

  private String share(long part, long whole) {
    return "%,d of %,d %s".formatted(part, whole, input.label());
  }

  private String whyRejected() {
    return sample(warehouse.rejects(), this::isCounted).stream()
        .map(RejectRow::reject)
        .collect(Collectors.groupingBy(Reject::reason))
        .values()
        .stream()
        .max(Comparator.comparingInt(List::size))
        .map(alike -> describe(alike.get(0)))
        .orElse(", as in an earlier run. The table rejects says why.");
  }

  /** The conflicts that a batch run finds are not among the rows that it counts as rejected. */
  private boolean isCounted(RejectRow row) {
    return row.reject().input() == input
        && (row.writtenBy() == null || row.reject().asConflict() == null);
  }

  private String describe(Reject example) {
    String why = ", mostly as %s: %s".formatted(example.reason(), example.detail());
    return example.reason().equals(Reject.STRAY_TIME)
        ? why
        : example.conflict() != null
            ? why
                + " If rows share an id by design, correct %s.fields.id or add a where."
                    .formatted(input.label())
            : why
                + " They are kept in rejects. If a setting is at fault, mend it and run again; rows that"
                + " the stream has passed come back with `paylake reconcile --retry-rejects`.";
  }

  private String whyLate() {
    List<LateRow> rows = sample(warehouse.lateRecords(), row -> row.late().fact().input() == input);
    String mended = " They are kept, and reconcile applies them.";
    if (recovered) {
      return ", as is usual when a recovery reads them again. Reconcile removes the copies.";
    }
    if (rows.stream().anyMatch(row -> row.late().origin() == LateRecord.Origin.SNAPSHOT)) {
      return ", as the rows of a CDC snapshot always are." + mended;
    }
    return ": they are older than time that the stream had closed."
        + mended
        + (config.blocks(input).stream()
                .allMatch(block -> block.source() instanceof SourceConfig.Files)
            ? " For files that are old or not in time order, `paylake load` is the direct way."
            : " `paylake advise` shows their delays and a watermark that fits.");
  }

  private <T> List<T> sample(TypedTable<T> log, Predicate<T> wanted) {
    List<T> rows = new ArrayList<>();
    var bytes = new MutableLong();
    var recent = TypedTable.between(log.layout().timeColumn(), startedAt, Long.MAX_VALUE);
    for (DataFile file : log.refresh().files(recent)) {
      if (rows.size() < SAMPLE && bytes.longValue() < SAMPLE_BYTES) {
        log.read(
            file,
            Selection.between(startedAt, Long.MAX_VALUE),
            row -> {
              if (rows.size() < SAMPLE && wanted.test(row)) {
                rows.add(row);
                bytes.add(log.layout().bulkBytes(row));
              }
            });
      }
    }
    return rows;
  }
}
