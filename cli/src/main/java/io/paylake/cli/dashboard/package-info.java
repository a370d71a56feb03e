/** One read-only page on loopback. Its assets are among the resources of this package. */
package io.paylake.cli.dashboard;
