package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.FileState;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.reconcile.job.TimeRanges.Range;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.Selection;
import io.paylake.warehouse.table.VersionColumns;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.apache.iceberg.expressions.Expressions;

/**
 * A state of a file some of whose rows gave way to those of a newer export.
 *
 * @param times where the newer export is known to replace it: everywhere, if it is the same file
 */
record CorrectedFile(Input input, FileState state, Range times) implements TaskResult {

  /** Notes that one record gave way to another. */
  static CorrectedFile of(Fact older, Fact newer) {
    FileState state = older.version().file();
    boolean sameFile = state.file() == newer.version().file().file();
    return new CorrectedFile(
        older.input(),
        state,
        sameFile ? new Range(0, Long.MAX_VALUE) : new Range(older.time(), older.time() + 1));
  }

  /** Returns what tells the states apart. */
  List<Object> key() {
    return List.of(input, state);
  }

  CorrectedFile merge(CorrectedFile other) {
    return new CorrectedFile(
        input,
        state,
        new Range(
            Math.min(times.start(), other.times.start()),
            Math.max(times.end(), other.times.end())));
  }

  /**
   * Every row that a newer export still has is stored as that one's, so the rest have vanished. A
   * failed attempt stays true when its row has moved on, and is no cause for a warning.
   */
  static List<String> describeVanished(
      Collection<CorrectedFile> files, Warehouse warehouse, long readyUntil) {
    List<String> notices = new ArrayList<>();
    for (Input input : Input.values()) {
      var rows = new LongAdder();
      var failures = new LongAdder();
      var earliest = new LongAccumulator(Math::min, Long.MAX_VALUE);
      var example = new AtomicReference<String>();
      files.stream()
          .filter(file -> file.input == input)
          .forEach(
              file ->
                  file.forEachStored(
                      warehouse,
                      readyUntil,
                      fact -> {
                        if (fact.failed()) {
                          failures.increment();
                        } else {
                          rows.increment();
                          earliest.accumulate(fact.time());
                          example.compareAndSet(null, fact.orderId());
                        }
                      }));
      if (rows.sum() > 0) {
        notices.add(
            ("warning: %,d stored %s, such as that of the order \"%s\", are missing from the newer export or no longer pass"
                    + " %2$s.where. Reading a file only adds and corrects rows, so they stay stored. To remove them, keep only the newer export, and run \"paylake restate --from %4$s\".%5$s")
                .formatted(
                    rows.sum(),
                    input.label(),
                    example.get(),
                    Times.format(Times.hourOf(earliest.get())),
                    failures.sum() == 0
                        ? ""
                        : " That also removes, from then on, the failed attempts that only the older export shows (%,d in all)."
                            .formatted(failures.sum()))
                .replaceAll("\\p{Cc}", " "));
      }
    }
    return notices;
  }

  private void forEachStored(Warehouse warehouse, long readyUntil, Consumer<Fact> facts) {
    var ids = Selection.between(times.start(), Math.min(times.end(), readyUntil));
    var filter = Expressions.equal("version_file", state.packed());
    Consumer<Fact> own =
        fact -> {
          if (fact.version().file().equals(state)) {
            facts.accept(fact);
          }
        };
    switch (input) {
      case ORDERS ->
          warehouse
              .orders()
              .refresh()
              .scan(filter, VersionColumns.and(ids, "order_id"), row -> own.accept(row.order()));
      case PAYMENTS ->
          warehouse
              .attemptTables()
              .forEach(
                  table ->
                      table
                          .refresh()
                          .scan(
                              filter,
                              VersionColumns.and(ids, "order_id"),
                              row -> own.accept(row.payment())));
    }
  }

  void writeFields(ByteWriter out) {
    out.writeEnum(input);
    out.writeUnsigned(state.packed());
    out.writeSigned(times.start());
    out.writeSigned(times.end());
  }

  static CorrectedFile read(ByteReader in) {
    return new CorrectedFile(
        in.readEnum(Input.values()),
        FileState.unpack(in.readUnsigned()),
        new Range(in.readSigned(), in.readSigned()));
  }
}
