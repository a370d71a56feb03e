package io.paylake.bench;

import io.paylake.cli.JavaCommand;
import io.paylake.cli.Paylake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Command lines for fresh JVMs that all have the flags of {@code ./paylake} and these options. */
public record Jvms(List<String> options) {
  public Jvms(String... options) {
    this(List.of(options));
  }

  /** Returns the same with more options. */
  public Jvms with(String... more) {
    List<String> all = new ArrayList<>(options);
    all.addAll(List.of(more));
    return new Jvms(all);
  }

  /** Adds the launcher's class archive. Peers have none, so comparisons go without. */
  public Jvms withClassArchive() {
    return with("-XX:SharedArchiveFile=" + built("launcher/classes.jsa"));
  }

  public List<String> paylake(String... args) {
    return JavaCommand.of(classPath("launcher"), options, Paylake.class.getName(), List.of(args));
  }

  /** Runs {@code ./paylake} itself. */
  public static List<String> launcher(String... args) {
    Path script = built("launcher").resolve("../../paylake").normalize().toAbsolutePath();
    return Stream.concat(Stream.of(script.toString()), Stream.of(args)).toList();
  }

  /** Runs a main class of {@code bench/peers}, named without its package. */
  public List<String> peer(String mainClass, List<String> args) {
    return JavaCommand.of(classPath("peers"), options, "io.paylake.peers." + mainClass, args);
  }

  /** Runs a main class of this module. */
  public List<String> bench(Class<?> mainClass, String... args) {
    return JavaCommand.of(classPath("bench"), options, mainClass.getName(), List.of(args));
  }

  private static Path built(String name) {
    return Path.of(System.getProperty("paylake.built", "target"), name);
  }

  private static String classPath(String build) {
    try {
      return Files.readString(built(build).resolve("classpath")).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
