/**
 * Moves rows between records and Parquet's columns. A {@link io.paylake.warehouse.parquet.Layout}
 * says how, for one table. Iceberg and Parquet do the encoding.
 */
package io.paylake.warehouse.parquet;
