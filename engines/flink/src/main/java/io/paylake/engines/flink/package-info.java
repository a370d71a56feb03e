/** Flink SQL as an analyst has it, for the suite that checks {@code paylake ddl}. */
package io.paylake.engines.flink;
