/**
 * Remembers under which mapping each stretch of time was stored, and compares that with the
 * configuration.
 */
package io.paylake.warehouse.mapping;
