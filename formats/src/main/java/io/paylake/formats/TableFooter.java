package io.paylake.formats;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.formats.message.Cells;
import io.paylake.formats.row.Limits;
import io.paylake.formats.row.Value;
import io.paylake.ingest.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Tells a table's footer of totals from its bad rows. A row that would be rejected and looks like a
 * summary is held back. If the table ends after it, it is filtered, and if records follow, it is a
 * reject after all.
 */
final class TableFooter {
  private static final int MOST_ROWS = 50;
  private static final String TOTAL =
      "(sub|grand )?totals?|totale|totaal|sum|summe|gesamt\\w*|jumlah|count|итого";
  private static final String TOTAL_IN_CJK = "[合总總小][计計]|汇总|합계";

  /** The whole first cell of a row of sums. */
  private static final Pattern LABEL =
      Pattern.compile("(?iuU)(%s|%s)( \\(.*\\))? ?[:：]?".formatted(TOTAL, TOTAL_IN_CJK));

  /** A line of text, or the first cell of a header of totals. */
  private static final Pattern NOTE =
      Pattern.compile(
          "(?iuU).*(\\b(%s|rows?|records?|generated|exported|end of)\\b|%s|总|导出).*|[#*=-]{2,}.*|#(\\S* |\\P{ASCII}).*"
              .formatted(TOTAL, TOTAL_IN_CJK));

  private static final Pattern EXPORT_TIME = Pattern.compile("(?iu).*(generated|exported|导出).*");
  private static final Pattern NUMBER = Pattern.compile("\\D{0,4}\\d[\\d.,' ]*\\D{0,4}");

  private final List<Value> idAndTime;
  private final Consumer<Reading> out;
  private final List<Reading> held = new ArrayList<>();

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
    String first = StringUtils.left(texts.get(0), Limits.TEXT_CHARS);
    boolean wordsOnly = texts.stream().allMatch(text -> text.chars().noneMatch(Character::isDigit));
    boolean labelled =
        LABEL.matcher(first).matches()
            || ((wordsOnly || texts.size() == 1) && NOTE.matcher(first).matches())
            || (texts.size() == 2 && EXPORT_TIME.matcher(first).matches());
    totalsExpected = labelled && wordsOnly && texts.size() > 1 ? cells.filled() : 0;
    return totals
        || labelled
        || (idAndTime.stream().allMatch(Value::isMissing)
            && texts.stream().allMatch(NUMBER.asMatchPredicate()));
  }
}
