package io.paylake.formats.message;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvReader.CsvReaderBuilder;
import de.siegmar.fastcsv.reader.RecordType;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.Value;
import io.paylake.formats.row.Value.Kind;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits one row of CSV into cells, trimmed of spaces, in buffers that the next row reuses. */
public final class CsvCells implements Cells {
  public static final List<Character> USUAL_SEPARATORS = List.of(',', ';', '\t', '|');

  /** Far more than any spreadsheet holds. */
  private static final int MOST_CELLS = 20_000;

  private static final String[] DATABASE_NULLS = {"NULL", "\\N"};

  private final CsvReaderBuilder plain;
  private final CsvReaderBuilder padded;
  private final String paddedQuote;
  private final Collector collector = new Collector();
  private final List<Value> cells = new ArrayList<>();
  private final RowFeed feed = new RowFeed();

  /**
   * Setting a reader up costs more than a row does, so one takes all plain rows, until a bad one.
   */
  private @Nullable Iterator<Boolean> plainRows;

  private int count;

  public CsvCells(char separator) {
    plain = CsvReader.builder().fieldSeparator(separator).allowUnclosedQuote(false);
    padded =
        CsvReader.builder()
            .fieldSeparator(separator)
            .allowUnclosedQuote(false)
            .trimWhitespacesAroundQuotes(true);
    paddedQuote = separator + " ";
  }

  /** Returns false if the text ends inside a quoted cell, and so may go on in the next line. */
  public boolean split(byte[] row) throws BadRecord {
    String text = Utf8.toText(row);
    boolean isPadded =
        text.indexOf('"') >= 0 && (text.contains(paddedQuote) || text.contains("\" "));
    count = 0;
    try {
      if (!isPadded && !text.isEmpty() && text.indexOf('\n') < 0 && text.indexOf('\r') < 0) {
        feed.start(text);
        Iterator<Boolean> reused =
            plainRows == null ? plain.build(collector, feed).iterator() : plainRows;
        plainRows = null;
        reused.next();
        plainRows = reused;
        return true;
      }
      Iterator<Boolean> rows = (isPadded ? padded : plain).build(collector, text).iterator();
      if (rows.hasNext() && rows.next() && rows.hasNext()) {
        throw BadRecord.malformed("The record holds more than one row of CSV.");
      }
      return true;
    } catch (CsvParseException e) {
      String problem = String.valueOf((e.getCause() == null ? e : e.getCause()).getMessage());
      if (problem.startsWith("Unclosed")) {
        return false;
      }
      throw BadRecord.malformed("The row is not valid CSV: " + problem + ".");
    }
  }

  @Override
  public int filled() {
    int filled = count;
    while (filled > 0
        && cells.get(filled - 1).kind() == Kind.TEXT
        && cells.get(filled - 1).isEmpty()) {
      filled--;
    }
    return filled;
  }

  @Override
  public Value get(int index) {
    return cells.get(index);
  }

  /** Returns a row's cells, or none if it is not valid with this separator. */
  public static List<String> textsOf(byte[] row, char separator) {
    CsvCells split = new CsvCells(separator);
    try {
      int count = split.split(row) ? split.count : 0;
      return split.cells.subList(0, count).stream().map(Value::toString).toList();
    } catch (BadRecord invalid) {
      return List.of();
    }
  }

  /**
   * Returns the text of a workbook's cell without the spaces around it, or the backtick that guards
   * it.
   */
  public static String withoutPadding(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (end > start && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(text.startsWith("`", start) ? start + 1 : start, end);
  }

  private static boolean isSpace(char c) {
    return c <= ' ' || c == '\u00a0' || c == '\u3000' || c == '\uFEFF' || c == '\u200b';
  }

  /**
   * Gives one line and its ending. A reader that asks for more has met a quote that is not closed.
   */
  private static final class RowFeed extends Reader {
    private String line = "";
    private int position;

    void start(String text) {
      line = text;
      position = 0;
    }

    @Override
    public int read(char[] target, int offset, int length) {
      if (position > line.length()) {
        return -1;
      }
      int count = Math.min(length, line.length() - position);
      line.getChars(position, position + count, target, offset);
      if (count < length) {
        target[offset + count++] = '\n';
      }
      position += count;
      return count;
    }

    @Override
    public void close() {}
  }

  private final class Collector extends CsvCallbackHandler<Boolean> {
    private int fields;

    @Override
    protected void beginRecord(long line) {
      fields = 0;
    }

    @Override
    protected void addField(char[] chars, int offset, int length, boolean quoted) {
      int start = offset;
      int end = offset + length;
      while (start < end && isSpace(chars[start])) {
        start++;
      }
      while (end > start && isSpace(chars[end - 1])) {
        end--;
      }
      // ="007" and `007 are how exports keep a spreadsheet from dropping the zeros.
      if (end - start >= 3
          && chars[start] == '='
          && chars[start + 1] == '"'
          && chars[end - 1] == '"') {
        start += 2;
        end--;
      } else if (start < end && chars[start] == '`') {
        start++;
      }
      if (fields == MOST_CELLS) {
        throw new CsvParseException("it has more than " + MOST_CELLS + " cells");
      }
      if (fields == cells.size()) {
        cells.add(new Value(""));
      }
      Value cell = cells.get(fields++);
      cell.set(Kind.TEXT, chars, start, end - start);
      if (!quoted && cell.isOneOf(DATABASE_NULLS)) {
        cell.set(Kind.NULL);
      }
      count = fields;
    }

    @Override
    protected RecordType getRecordType() {
      return fields == 0 ? RecordType.EMPTY : RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return 1;
    }

    @Override
    protected Boolean buildRecord() {
      return true;
    }

    @Override
    protected void setComment(char[] chars, int offset, int length) {}

    @Override
    protected void setEmpty() {}
  }
}
