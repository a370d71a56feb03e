/**
 * The outer interval join. Records wait, still packed, in the time slice in which their order id is
 * next due, and are matched when the watermark closes that slice. There is no timer or state call
 * for each record. {@code docs/architecture.md} gives the invariants.
 */
package io.paylake.join.interval;
