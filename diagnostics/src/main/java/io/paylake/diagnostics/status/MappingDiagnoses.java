package io.paylake.diagnostics.status;

import static io.paylake.diagnostics.status.Diagnosis.diagnosis;

import io.paylake.common.Counts;
import io.paylake.diagnostics.status.Diagnosis.Cause;
import io.paylake.runtime.UnusableSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks for signs that the mapping or the watermark does not fit the rows. */
record MappingDiagnoses(Status status) {

  static final long ROWS_TO_JUDGE = 20;

  @Nullable Diagnosis unmatchedPayments() {
    String fault = status.joinKeyFault();
    return fault == null ? null : diagnosis(Cause.NO_PAYMENT_MATCHES, "%s", fault);
  }

  /** A few rows, such as an hour's failed payments, may be all that a sound file has. */
  @Nullable Diagnosis unusableSource() {
    for (InputStatus input : status.inputs()) {
      long read = input.progress().counts().read();
      for (UnusableSource source : UnusableSource.in(status.config(), input.latest())) {
        if (source.rows() >= ROWS_TO_JUDGE || (input.finished() && 10 * source.rows() > read)) {
          return diagnosis(Cause.UNUSABLE_SOURCE, "%s", source.describe());
        }
      }
    }
    return null;
  }

  @Nullable Diagnosis unusableRows() {
    for (InputStatus input :
        status.stream() == Status.Stream.RUNNING ? status.inputs() : List.<InputStatus>of()) {
      // An input that has never given a usable row is judged by all of its rows.
      Counts total = input.progress().counts();
      Counts rows = total.usable() == 0 ? total : input.recent();
      // A conflict is rejected when its order closes, so the span also counts what it took from the
      // open records.
      long unfiltered = rows.unfiltered() + Math.max(0, -rows.open());
      String name = input.input().label();
      if (total.read() >= ROWS_TO_JUDGE && total.filtered() == total.read()) {
        return diagnosis(
            Cause.ALL_FILTERED,
            "All %,d rows of %s were filtered; compare %2$s.where with the data.",
            total.read(),
            name);
      }
      if (unfiltered >= ROWS_TO_JUDGE && 2 * rows.rejected() > unfiltered) {
        return diagnosis(
            Cause.MOSTLY_REJECTED,
            "%,d of the last %,d %s were rejected; the table rejects says why.",
            rows.rejected(),
            unfiltered,
            name);
      }
      if (unfiltered >= ROWS_TO_JUDGE && 2 * rows.late() > unfiltered) {
        return diagnosis(
            Cause.MOSTLY_LATE,
            "%,d of the last %,d %s were late and wait for reconcile; \"paylake advise\" shows their"
                + " delays.",
            rows.late(),
            unfiltered,
            name);
      }
    }
    return null;
  }
}
