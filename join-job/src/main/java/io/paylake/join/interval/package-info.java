/**
 * The outer interval join. Records are filed, still packed, in the time slice at which their order
 * id is next due, and matched when the watermark closes that slice. There is no timer or state call
 * for each record. {@code docs/architecture.md} gives the invariants.
 */
package io.paylake.join.interval;
