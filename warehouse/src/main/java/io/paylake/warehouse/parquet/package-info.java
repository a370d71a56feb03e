/**
 * Moves rows between records and Parquet columns with nothing in between. A {@link
 * io.paylake.warehouse.parquet.Layout} says how, for one table.
 */
package io.paylake.warehouse.parquet;
