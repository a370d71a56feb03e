/** Runs the streaming job on a Flink inside this process, and tells how it went. */
package io.paylake.cli.stream;
