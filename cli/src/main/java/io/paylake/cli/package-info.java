/**
 * The command line: one class for each command, listed in {@link io.paylake.cli.Paylake}. Every
 * command class is loaded for {@code --help}, so its fields and signatures name no Flink or Iceberg
 * type.
 */
package io.paylake.cli;
