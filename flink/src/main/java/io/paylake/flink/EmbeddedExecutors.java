package io.paylake.flink;

import java.util.stream.Stream;
import org.apache.flink.client.deployment.executors.LocalExecutor;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.core.execution.PipelineExecutorServiceLoader;
import org.apache.flink.streaming.api.environment.LocalStreamEnvironment;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Runs a job in this process as Flink would, but on a {@link PrivateCluster}, whose secret nobody
 * learns.
 */
public final class EmbeddedExecutors
    implements PipelineExecutorServiceLoader, PipelineExecutorFactory {
  private EmbeddedExecutors() {}

  /** Returns the environment of the cluster that the launcher names, or else an embedded one. */
  public static StreamExecutionEnvironment environment(Configuration options) {
    var usual = StreamExecutionEnvironment.getExecutionEnvironment(options);
    return usual instanceof LocalStreamEnvironment
        ? new StreamExecutionEnvironment(
            new EmbeddedExecutors(),
            Configuration.fromMap(usual.getConfiguration().toMap()),
            EmbeddedExecutors.class.getClassLoader())
        : usual;
  }

  @Override
  public PipelineExecutor getExecutor(Configuration options) {
    return LocalExecutor.createWithFactory(
        options,
        cluster ->
            new PrivateCluster(
                cluster.getConfiguration(), options.get(TaskManagerOptions.NUM_TASK_SLOTS)));
  }

  @Override
  public PipelineExecutorFactory getExecutorFactory(Configuration options) {
    return this;
  }

  @Override
  public Stream<String> getExecutorNames() {
    return Stream.of(getName());
  }

  @Override
  public String getName() {
    return LocalExecutor.NAME;
  }

  @Override
  public boolean isCompatibleWith(Configuration options) {
    return true;
  }
}
