/** Decides, from table metadata and the pending records, which time a run reads and judges. */
package io.paylake.reconcile.plan;
