/** The views over the tables, as DuckDB SQL, and the consistent point at which to read them. */
package io.paylake.warehouse.views;
