package io.paylake.flink;

import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** The steps that have been added to an environment, ready to be submitted. */
public final class JobPlan {
  private final StreamExecutionEnvironment env;
  private final StreamGraph graph;

  public JobPlan(StreamExecutionEnvironment env) {
    this.env = env;
    this.graph = env.getStreamGraph();
  }

  /** Has a copy of the policy told of the failures of each operator's task. */
  public JobPlan watchedBy(FailurePolicy policy) {
    FailureWatch.addTo(graph, policy);
    return this;
  }

  /** Submits the job to where the environment says. */
  public JobID submit() throws Exception {
    return env.executeAsync(graph).getJobID();
  }

  JobGraph jobGraph() {
    return graph.getJobGraph();
  }
}
