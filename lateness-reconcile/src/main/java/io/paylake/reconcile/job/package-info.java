/**
 * The Flink batch job. Stored rows are never shuffled: each task reads its own stretch of time, and
 * only late records and hashes of ids travel. {@link io.paylake.reconcile.job.BatchJob} has the
 * flow.
 */
package io.paylake.reconcile.job;
