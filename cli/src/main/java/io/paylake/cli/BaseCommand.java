package io.paylake.cli;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command, with the streams to which it prints. It returns its exit status. */
abstract class BaseCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  /** Returns stdout, which is for results. */
  final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  /** Returns stderr, which is for progress, notes and warnings. */
  final PrintWriter err() {
    return spec.commandLine().getErr();
  }
}
