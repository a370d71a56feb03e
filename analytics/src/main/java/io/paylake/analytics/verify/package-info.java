/**
 * Checks the promises from the stored data. The SQL here restates the answer and shares no code
 * with the jobs, so that a fault in them cannot hide itself.
 */
package io.paylake.analytics.verify;
