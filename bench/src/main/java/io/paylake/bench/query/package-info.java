/** How long an analyst waits for {@code query} and for the dashboard. */
package io.paylake.bench.query;
