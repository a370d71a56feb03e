/**
 * The chaos run: real processes are killed at seeded instants while traffic flows, and the tables
 * must still end up equal to the generator's truth.
 */
package io.paylake.bench.chaos;
