/**
 * What the benchmarks share: fresh JVMs and their cost, a broker, scratch space and SQL to check
 * answers. Each benchmark is a command listed in {@link io.paylake.bench.Bench}.
 */
package io.paylake.bench;
