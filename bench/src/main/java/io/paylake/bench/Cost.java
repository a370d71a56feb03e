package io.paylake.bench;

import io.paylake.common.PaylakeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * What one process cost from start to exit. CPU and memory are as last sampled, at most 50 ms
 * before the exit.
 *
 * @param peakMegabytes the greatest resident size; zero where there is no {@code /proc}
 */
public record Cost(double wallSeconds, double cpuSeconds, double peakMegabytes) {
  private static final long SAMPLE_MILLIS = 50;

  /** Runs a command that must succeed, with its output in a file. */
  public static Cost of(List<String> command, Path output)
      throws IOException, InterruptedException {
    return of(command, 0, output);
  }

  /** Runs a command that must end with this status. */
  public static Cost of(List<String> command, int status, Path output)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    Duration cpu = Duration.ZERO;
    long peakKilobytes = 0;
    while (!process.waitFor(SAMPLE_MILLIS, TimeUnit.MILLISECONDS)) {
      cpu = process.info().totalCpuDuration().orElse(cpu);
      peakKilobytes = Math.max(peakKilobytes, peakKilobytes(process));
    }
    long wallNanos = System.nanoTime() - start;
    if (process.exitValue() != status) {
      throw new PaylakeException(
          "A job exited with status " + process.exitValue() + ". Its output is in " + output);
    }
    return new Cost(wallNanos / 1e9, cpu.toMillis() / 1e3, peakKilobytes * 1024 / 1e6);
  }

  private static long peakKilobytes(Process process) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException e) {
      return 0;
    }
  }
}
