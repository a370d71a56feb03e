/**
 * The streaming job. {@link io.paylake.join.StreamJob} is its topology, and the place to start
 * reading.
 */
package io.paylake.join;
