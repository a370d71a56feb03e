/** Lets Flink carry and store any type that has a {@code Codec}, so that none falls to Kryo. */
package io.paylake.ingest.flink;
