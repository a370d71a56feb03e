/** Prints what reconcile and load did, for people and for programs. */
package io.paylake.cli.batch;
