package io.paylake.formats;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.formats.mapping.ValueShapes;
import io.paylake.formats.message.Cells;
import io.paylake.formats.row.Limits;
import io.paylake.formats.row.Value;
import io.paylake.ingest.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Tells a table's footer of totals from its bad rows. A row that would be rejected and looks like a
 * summary is held back. If the table ends after it, it is filtered, and if records follow, it is a
 * reject after all.
 */
final class TableFooter {
  private static final int MOST_ROWS = 50;
  private static final Pattern LABEL =
      Pattern.compile(
          "(?iuU).*(\\b((sub|grand )?totals?|totale|totaal|sum|summe|gesamt\\w*|jumlah|count|rows?|records?|generated|exported|end of|итого)\\b"
              + "|合计|总|小计|汇总|共|合計|總|导出|합계).*|[#*=-]+\\D.*");
  private static final Pattern NUMBER = Pattern.compile("\\D{0,4}\\d[\\d.,' ]*\\D{0,4}");

  private final List<Value> idAndTime;
  private final Consumer<Reading> out;
  private final List<Reading> held = new ArrayList<>();
  private final ValueShapes shapes = new ValueShapes();

  /** The width of the row before, if that was a header of totals. */
  private int totalsExpected;

  TableFooter(List<Value> idAndTime, Consumer<Reading> out) {
    this.idAndTime = idAndTime;
    this.out = out;
  }

  void accept(Reading reading, Cells cells) {
    if (held.isEmpty() && !(reading instanceof Reading.Rejected)) {
      out.accept(reading);
      return;
    }
    held.add(reading);
    boolean summary =
        reading instanceof Reading.Rejected rejected
            ? isSummary(rejected.reject(), cells)
            : reading instanceof Reading.Filtered;
    if (!summary || held.size() > MOST_ROWS) {
      totalsExpected = 0;
      held.forEach(out);
      held.clear();
    }
  }

  void endOfTable() {
    for (Reading reading : held) {
      out.accept(
          reading instanceof Reading.Rejected rejected
              ? new Reading.Filtered(requireNonNull(rejected.reject().position()), Times.NONE)
              : reading);
    }
    held.clear();
    totalsExpected = 0;
  }

  private boolean isSummary(Reject reject, Cells cells) {
    List<String> texts = cells.texts().stream().filter(text -> !text.isEmpty()).toList();
    if (reject.field() == null || texts.isEmpty()) {
      return false;
    }
    boolean totals = cells.filled() <= totalsExpected;
    boolean labelled =
        texts.get(0).length() <= Limits.TEXT_CHARS
            && LABEL.matcher(texts.get(0)).matches()
            && (texts.size() <= 2
                || texts.stream()
                    .noneMatch(text -> !shapes.isPlaceholder(text) && shapes.isTime(text)));
    totalsExpected =
        labelled && texts.stream().noneMatch(NUMBER.asMatchPredicate()) ? cells.filled() : 0;
    return totals
        || labelled
        || (idAndTime.stream().allMatch(Value::isMissing)
            && texts.stream().allMatch(NUMBER.asMatchPredicate()));
  }
}
