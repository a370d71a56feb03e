/** A night's reconcile: beside Flink batch SQL, against the table's age, and with nothing to do. */
package io.paylake.bench.reconcile;
