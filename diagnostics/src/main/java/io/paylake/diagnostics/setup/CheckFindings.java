package io.paylake.diagnostics.setup;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.ConfigException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a check has found so far. It goes on after a fault, so as to show them all. */
final class CheckFindings {

  private final List<PaylakeException> problems = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  void attempt(Runnable step) {
    try {
      step.run();
    } catch (PaylakeException problem) {
      problems.add(problem);
    }
  }

  void warn(String warning) {
    warnings.add(warning);
  }

  void fail(String problem) {
    problems.add(new PaylakeException(problem));
  }

  void add(String finding, boolean certain) {
    if (certain) {
      fail(finding);
    } else {
      warn(finding);
    }
  }

  boolean hasProblems() {
    return !problems.isEmpty();
  }

  /** Returns the warnings, and then the problems. */
  List<String> all() {
    return Stream.concat(
            warnings.stream(),
            problems.stream().map(problem -> String.valueOf(problem.getMessage())))
        .toList();
  }

  /** Prints the findings, and returns the exit status. */
  int conclude(String file, PrintWriter out, PrintWriter err) {
    out.flush();
    warnings.forEach(warning -> err.println("warning: " + SampleReport.printable(warning)));
    problems.stream()
        .map(problem -> SampleReport.printable(String.valueOf(problem.getMessage())))
        .distinct()
        .forEach(err::println);
    if (problems.isEmpty()) {
      out.println(file + " is ready to run" + (warnings.isEmpty() ? "." : ", with warnings."));
      return 0;
    }
    return problems.stream().anyMatch(ConfigException.class::isInstance) ? 2 : 1;
  }
}
