/**
 * How rows are stored. Each table has a {@link io.paylake.warehouse.table.Layout}: its columns, and
 * how a row maps to them. Iceberg and Parquet do the encoding.
 */
package io.paylake.warehouse.table;
