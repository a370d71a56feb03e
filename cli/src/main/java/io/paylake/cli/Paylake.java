package io.paylake.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.ConfigException;
import io.paylake.runtime.OtherFlinkLine;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The entry point. Exit status: 0 done, 1 failed, 2 wrong usage or configuration. */
@Command(
    name = "paylake",
    description = "Which orders were paid within ten minutes, from two streams into Iceberg.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    usageHelpWidth = 100,
    versionProvider = Paylake.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      DemoCommand.class,
      InitCommand.class,
      CheckCommand.class,
      RunCommand.class,
      StopCommand.class,
      ReconcileCommand.class,
      LoadCommand.class,
      RestateCommand.class,
      DeleteCommand.class,
      EraseCommand.class,
      CopyCommand.class,
      GenerateCommand.class,
      QueryCommand.class,
      ReportCommand.class,
      DashboardCommand.class,
      DdlCommand.class,
      ExplainCommand.class,
      VerifyCommand.class,
      StatusCommand.class,
      WaitCommand.class,
      AdviseCommand.class,
      CompletionCommand.class,
      HelpCommand.class,
    })
public final class Paylake {
  private static final char REPLACEMENT_CHARACTER = 0xFFFD;
  private static final int NEEDS_FLINK_1 = -1;

  private final Logs logs;

  private Paylake(Logs logs) {
    this.logs = logs;
  }

  public static void main(String[] args) {
    var out = new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    var err = new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    System.exit(execute(out, err, args));
  }

  /** Runs one command in this JVM and returns its exit status. */
  public static int execute(PrintWriter out, PrintWriter err, String... args) {
    int status = executeHere(out, err, args);
    if (status != NEEDS_FLINK_1) {
      return status;
    }
    try {
      return Flink1Client.execute(out, err, args);
    } catch (IOException | ReflectiveOperationException | PaylakeException e) {
      try (Logs logs = Logs.open(err)) {
        return new Failures(err, logs).report(e);
      }
    }
  }

  private static int executeHere(PrintWriter out, PrintWriter err, String... args) {
    try (Logs logs = Logs.open(err)) {
      var failures = new Failures(err, logs);
      try {
        requireReadable(args);
        return new CommandLine(new Paylake(logs))
            .registerConverter(Duration.class, TimeText::duration)
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setParameterExceptionHandler((e, unused) -> failures.reportUsage(e))
            .setExecutionExceptionHandler(
                (e, command, parsed) ->
                    e instanceof OtherFlinkLine && !Flink1Client.isInUse()
                        ? NEEDS_FLINK_1
                        : failures.report(e))
            .execute(args);
      } catch (ConfigException | LinkageError | VirtualMachineError e) {
        return failures.report(e);
      }
    } finally {
      out.flush();
      err.flush();
    }
  }

  /** Java decodes the arguments by the locale, which under cron knows only ASCII. */
  private static void requireReadable(String... args) {
    if (Stream.of(args).anyMatch(argument -> argument.indexOf(REPLACEMENT_CHARACTER) >= 0)) {
      throw new ConfigException(
          "An argument has letters that this locale lacks. Run it with LC_ALL=C.UTF-8.");
    }
  }

  Logs logs() {
    return logs;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Paylake.class.getPackage().getImplementationVersion();
      return new String[] {"paylake " + Objects.requireNonNullElse(version, "(unpackaged)")};
    }
  }
}
