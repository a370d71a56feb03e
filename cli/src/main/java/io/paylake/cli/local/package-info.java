/** Real parts started on this machine, for the demo, the tests and the benchmarks. */
package io.paylake.cli.local;
