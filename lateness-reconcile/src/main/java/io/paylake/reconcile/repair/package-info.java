/**
 * {@code restate}, {@code delete} and {@code erase}. Each stages changes to the tables' files, and
 * commits them as one batch run, with whatever the batch job makes of them.
 */
package io.paylake.reconcile.repair;
