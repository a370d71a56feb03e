package io.paylake.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Command lines for a fresh JVM with the same flags as {@code ./paylake}. */
public final class JavaCommand {
  private JavaCommand() {}

  /** Returns the command that runs paylake from this JVM's class path. */
  public static List<String> paylake(List<String> jvmOptions, String... args) {
    String classPath = System.getProperty("java.class.path");
    return of(classPath, jvmOptions, Paylake.class.getName(), List.of(args));
  }

  public static List<String> of(
      String classPath, List<String> jvmOptions, String mainClass, List<String> args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(standardOptions());
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", classPath, mainClass));
    command.addAll(args);
    return command;
  }

  private static List<String> standardOptions() {
    try (InputStream in = requireNonNull(Paylake.class.getResourceAsStream("jvm.options"))) {
      String text = new String(in.readAllBytes(), UTF_8);
      return text.lines().filter(line -> line.startsWith("-")).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
