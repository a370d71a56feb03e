/** The eight tables' columns, and the rows that {@code common} has no record for. */
package io.paylake.warehouse.table;
