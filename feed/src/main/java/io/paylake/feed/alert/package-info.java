/**
 * Alerts to a webhook. Each subtask of the join counts what it sees, and one operator finds the
 * incidents in those counts and announces each once. Start at {@code AlertSteps}.
 */
package io.paylake.feed.alert;
