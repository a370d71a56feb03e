/**
 * Makes a run's commits to several tables count as one: a lock admits one run at a time, and a run
 * that did not finish is rolled back by the next.
 */
package io.paylake.warehouse.batch;
