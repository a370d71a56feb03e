/**
 * Starts, follows and stops both jobs, on a Flink inside this process or on a cluster. A job
 * reaches a cluster through Flink's context environment, which {@code flink run}, an application's
 * JobManager or {@link io.paylake.runtime.RemoteCluster} sets.
 */
package io.paylake.runtime;
