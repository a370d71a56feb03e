/** Queues history from files, and rejects that can now be decoded, as late records. */
package io.paylake.reconcile.load;
