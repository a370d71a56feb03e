/**
 * Reconcile makes sealed time exact. {@link io.paylake.reconcile.Reconciler} plans from pinned
 * snapshots, runs the batch job, and commits its files under a lease.
 */
package io.paylake.reconcile;
