/**
 * Looks at the inputs before any run: {@code init} guesses a mapping, and {@code check} tries one.
 */
package io.paylake.diagnostics.setup;
