/**
 * Tells a lull from an outage when a partition falls silent, and says which hours may therefore
 * lack records. It is plain Java.
 */
package io.paylake.ingest.evidence;
