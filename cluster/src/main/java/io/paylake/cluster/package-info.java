/**
 * Both jobs on a Flink cluster. They are submitted through Flink's context environment, which
 * {@code flink run}, an application's JobManager or {@link io.paylake.cluster.RemoteCluster} sets.
 */
package io.paylake.cluster;
