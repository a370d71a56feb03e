package io.paylake.warehouse.table;

import java.io.Serializable;

/**
 * One table's columns, and how a row maps to them. {@link #columns}, {@link #write} and {@link
 * #read} go through the columns in the same order.
 */
public interface Layout<T> extends Serializable {
  Columns columns();

  /** Returns the column by which the table is partitioned and searched. */
  String timeColumn();

  /** Returns the row's value in {@link #timeColumn}. */
  long time(T row);

  void write(T row, RowOutput out);

  T read(RowInput in);
}
