/** The join benchmark: paylake beside plain Flink jobs, on the same topics of one broker. */
package io.paylake.bench.join;
