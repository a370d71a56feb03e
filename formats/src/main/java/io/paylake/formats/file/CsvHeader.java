package io.paylake.formats.file;

import io.paylake.common.config.TextConfig;
import io.paylake.formats.file.Lines.Line;
import io.paylake.formats.message.CsvCells;
import io.paylake.formats.message.TableColumns;
import java.util.List;

/**
 * How a CSV file starts.
 *
 * @param line the header's line; zero if the file has none
 */
record CsvHeader(char separator, long line, List<String> columns) {

  static final int MOST_TITLE_LINES = 50;

  /**
   * Finds the line and separator that give most of the expected names, and among those the most
   * words. So a title is passed over, and a file that lacks a name still shows its real header.
   */
  static CsvHeader find(List<Line> head, TextConfig text, List<String> expected) {
    boolean stated = !text.columns().isEmpty();
    List<Character> separators =
        text.separator() == null ? CsvCells.USUAL_SEPARATORS : List.of(text.separator());
    CsvHeader best = new CsvHeader(separators.get(0), 0, text.columns());
    long bestScore = 0;
    for (Line line : head.subList(0, Math.min(head.size(), MOST_TITLE_LINES))) {
      for (char separator : separators) {
        List<String> cells = CsvCells.textsOf(line.bytes(), separator);
        long score = stated ? fit(cells, text.columns()) : likeness(cells, expected);
        if (score > bestScore) {
          bestScore = score;
          best =
              new CsvHeader(separator, stated ? 0 : line.number(), stated ? text.columns() : cells);
        }
      }
    }
    return best;
  }

  private static long fit(List<String> cells, List<String> columns) {
    return (long) Integer.MAX_VALUE - Math.abs(cells.size() - columns.size());
  }

  /** Returns how much a row is like a header with the expected names. */
  static long likeness(List<String> cells, List<String> expected) {
    long found =
        expected.stream().filter(name -> !TableColumns.positionsOf(name, cells).isEmpty()).count();
    long words =
        cells.stream()
            .filter(cell -> !cell.isEmpty() && Character.isLetter(cell.codePointAt(0)))
            .count();
    return (found << Integer.SIZE) + (words << Short.SIZE) + cells.size();
  }
}
