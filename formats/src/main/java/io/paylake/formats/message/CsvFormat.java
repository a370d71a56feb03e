package io.paylake.formats.message;

import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.RowSink;

/** A message is one row of CSV, whose columns are known. */
public record CsvFormat(CsvCells cells, TableColumns columns) implements MessageFormat {
  @Override
  public void read(byte[] message, RowSink sink) throws BadRecord {
    if (!cells.split(message)) {
      throw unclosedQuote();
    }
    columns.read(cells, () -> message, sink);
  }

  public static BadRecord unclosedQuote() {
    return BadRecord.malformed("The row opens a quote and does not close it.");
  }
}
