/**
 * One pass of reconcile: {@code Planner} decides which hours to judge, {@code BatchJob} computes
 * them on Flink, and {@code RunCommitter} commits the files. Stored rows are never shuffled: each
 * task reads its own hours, and only late records and fingerprints of ids travel.
 */
package io.paylake.reconcile.job;
