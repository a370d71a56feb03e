/** SQL over the warehouse: Iceberg names the files, and an embedded DuckDB reads them. */
package io.paylake.analytics.query;
