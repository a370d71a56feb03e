/**
 * The minute metrics. Each join subtask tallies its own orders; tallies are merged by minute and
 * hash bucket of users, which makes the distinct count exact, and then by minute.
 */
package io.paylake.join.metrics;
