/**
 * The Iceberg side of paylake: {@link io.paylake.warehouse.Warehouse} opens the tables, and every
 * change to one goes through a {@link io.paylake.warehouse.GuardedCommit}.
 */
package io.paylake.warehouse;
