package io.paylake.cluster;

import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.flink.FlinkContext;
import io.paylake.flink.FlinkLine;
import io.paylake.ingest.time.RunMode;
import io.paylake.join.start.RunOptions;
import io.paylake.reconcile.ReconcileReport;
import io.paylake.reconcile.Reconciler;
import io.paylake.runtime.ClusterStream;
import io.paylake.runtime.Reconcilers;
import io.paylake.runtime.RemoteCluster;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The job jar's entry point. It fails by throwing, since the process is Flink's. */
@Command(
    name = "paylake-job.jar",
    subcommands = {Main.Run.class, Main.Reconcile.class})
public final class Main {
  private static final Logger LOG = LoggerFactory.getLogger(Main.class);
  private static final String USAGE =
      "The arguments are: run -c FILE [--recover] [--accept-gap] [--web-address URL], or"
          + " reconcile -c FILE.";

  private Main() {}

  public static void main(String[] args) throws Exception {
    CommandLine.ParseResult command;
    try {
      command = new CommandLine(new Main()).setExpandAtFiles(false).parseArgs(args).subcommand();
    } catch (ParameterException e) {
      throw new ConfigException(e.getMessage() + ". " + USAGE);
    }
    if (command == null) {
      throw new ConfigException(USAGE);
    }
    FlinkLine.requireSupported();
    ((Job) command.commandSpec().userObject()).submit(FlinkContext.current());
  }

  /** The terminal is that of {@code flink run}; an application has only the JobManager's log. */
  private static void say(String line) {
    System.out.println(line);
    LOG.info("{}", line);
  }

  private abstract static class Job {
    @Option(
        names = {"-c", "--config"},
        paramLabel = "FILE",
        required = true)
    Path file;

    abstract void submit(FlinkContext context) throws Exception;
  }

  @Command(name = "run")
  static final class Run extends Job {
    @Option(names = "--recover")
    boolean recover;

    @Option(names = "--accept-gap")
    boolean acceptGap;

    @Option(names = "--web-address")
    @Nullable String webAddress;

    @Override
    void submit(FlinkContext context) throws Exception {
      if (context.hasRecoveredJob()) {
        say("Flink has recovered the stream, which goes on as it was submitted.");
        return;
      }
      var request =
          new RunOptions(RunMode.LIVE, recover, acceptGap, context.savepoint(), context.mayPrune());
      String address =
          webAddress == null ? context.webAddress() : RemoteCluster.address(webAddress).toString();
      new ClusterStream(Config.load(file), request, Main::say)
          .submit(context, ClusterStream.unknownLockId(), address);
    }
  }

  @Command(name = "reconcile")
  static final class Reconcile extends Job {
    @Override
    void submit(FlinkContext context) throws Exception {
      if (context.isApplication() && context.isHighlyAvailable()) {
        throw new ConfigException(
            "Reconcile cannot be an application with high availability, which would pair a"
                + " recovered job with a new plan. Turn that off: a rerun finishes any run.");
      }
      var listener = new Reconciler.Listener(Reconcile::describe, System.err::println);
      new Reconciler(Reconcilers.optionsOn(context, Config.load(file)), listener).reconcile();
      if (context.isApplication()) {
        context.runEmptyJob();
      }
    }

    private static void describe(ReconcileReport report) {
      say(
          "Reconcile %s applied %,d late records and changed %,d verdicts. %,d are pending. %s"
              .formatted(
                  report.runId(),
                  report.applied(),
                  report.verdictsChanged(),
                  report.pending(),
                  report.readyUntil() == Times.NONE
                      ? "No hour is ready yet."
                      : "Reconciled until " + Times.format(report.readyUntil()) + "."));
    }
  }
}
