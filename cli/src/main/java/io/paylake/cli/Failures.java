package io.paylake.cli;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.ConfigException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns a failure into a message and an exit status. Stack traces go to the log alone. */
record Failures(PrintWriter err, Logs logs) {
  private static final int LONGEST_CHAIN = 50;

  int reportUsage(ParameterException failure) {
    CommandLine command = failure.getCommandLine();
    if (command.getParent() == null && command.getParseResult().originalArgs().isEmpty()) {
      command.usage(err);
      return ExitCode.USAGE;
    }
    err.println(failure.getMessage());
    UnmatchedArgumentException.printSuggestions(failure, err);
    err.println("See \"" + command.getCommandSpec().qualifiedName() + " --help\".");
    return ExitCode.USAGE;
  }

  int report(Throwable failure) {
    logs.record(failure);
    List<Throwable> chain =
        Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
            .limit(LONGEST_CHAIN)
            .toList();
    for (Throwable cause : chain) {
      if (cause instanceof PaylakeException) {
        err.println(cause.getMessage());
        return cause instanceof ConfigException ? ExitCode.USAGE : ExitCode.SOFTWARE;
      }
    }
    String root = chain.get(chain.size() - 1).toString().lines().findFirst().orElse("");
    err.println("paylake failed: " + root);
    if (chain.stream().anyMatch(OutOfMemoryError.class::isInstance)) {
      err.println("Give it more memory, as in PAYLAKE_JAVA_OPTS=-Xmx8g.");
    }
    logs.save().ifPresent(file -> err.println("Details are in " + file));
    return ExitCode.SOFTWARE;
  }
}
