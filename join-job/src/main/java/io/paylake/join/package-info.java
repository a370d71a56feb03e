/** The streaming job: its topology, its Flink settings, and the types that its steps exchange. */
package io.paylake.join;
