/**
 * The join's watermark. Every subtask hears the same pulses and applies the same rules, so they
 * agree without talking to each other.
 */
package io.paylake.join.clock;
