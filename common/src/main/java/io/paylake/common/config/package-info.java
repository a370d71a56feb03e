/**
 * The YAML configuration as immutable records. Each record reads its own section, and every mistake
 * is a {@link io.paylake.common.config.ConfigException} that names the key.
 */
package io.paylake.common.config;
