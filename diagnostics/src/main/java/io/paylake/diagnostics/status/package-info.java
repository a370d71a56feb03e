/**
 * What the stream is doing and why: facts from the warehouse, the brokers and Flink, and a
 * diagnosis that is decided from those facts alone.
 */
package io.paylake.diagnostics.status;
