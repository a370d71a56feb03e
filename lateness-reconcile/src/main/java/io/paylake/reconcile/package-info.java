/**
 * Reconcile makes sealed time exact, and {@link io.paylake.reconcile.Reconciler} is its entry
 * point. A load or a retry of rejects only queues late records, which the same pass then applies.
 */
package io.paylake.reconcile;
