package io.paylake.bench.formats;

import io.paylake.bench.Cost;
import io.paylake.bench.Jvms;
import io.paylake.bench.Scratch;
import io.paylake.common.config.Config;
import io.paylake.common.text.TextTable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Fails if any format costs more than its limit against plain JSON. */
@Command(
    name = "formats",
    description = "The time to decode a record in each format, against plain JSON.")
public final class FormatsBenchmark implements Callable<Integer> {

  private record Figures(double nanos, double bytes) {
    double against(Figures json, boolean byByte) {
      return nanos / json.nanos / (byByte ? bytes / json.bytes : 1);
    }
  }

  @Spec private CommandSpec spec;

  @Option(names = "--records", description = "Orders in each pass.")
  private int records = 300_000;

  @Option(names = "--passes", description = "Timed passes, after as many to warm up.")
  private int passes = 9;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "FORMAT",
      description = "Of: ${COMPLETION-CANDIDATES}.")
  private List<Encoding> only = List.of();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Set<Encoding> chosen = only.isEmpty() ? EnumSet.allOf(Encoding.class) : EnumSet.copyOf(only);
    only.forEach(encoding -> chosen.add(encoding.baseline()));
    Scratch scratch = Scratch.create("formats");
    Map<Encoding, Figures> results = new EnumMap<>(Encoding.class);
    var table = new TextTable("format", "bytes/record", "ns/record", "against JSON", "by");
    boolean passed = true;
    for (Encoding encoding : chosen) {
      Figures figures = measure(encoding, scratch.folder(encoding.name()));
      results.put(encoding, figures);
      double ratio =
          figures.against(
              Objects.requireNonNull(results.get(encoding.baseline())), encoding.isChangeLog());
      passed &= ratio <= encoding.limit();
      table.row(
          Config.spelling(encoding),
          Math.round(figures.bytes()),
          Math.round(figures.nanos()),
          String.format(Locale.ROOT, "%.2fx", ratio),
          encoding.isChangeLog() ? "byte" : "record");
    }
    scratch.delete();
    table.print(spec.commandLine().getOut());
    if (!passed) {
      spec.commandLine().getErr().println("A format costs more than its limit.");
    }
    return passed ? 0 : 1;
  }

  private Figures measure(Encoding encoding, Scratch folder)
      throws IOException, InterruptedException {
    List<String> command =
        new Jvms("-Xmx2g")
            .bench(
                DecodeTrial.class,
                encoding.name(),
                "" + records,
                "" + passes,
                folder.path().toString());
    Cost.of(command, folder.resolve("output"));
    String[] result = Files.readString(folder.resolve("result")).split(" ", -1);
    return new Figures(Double.parseDouble(result[0]), Double.parseDouble(result[1]));
  }
}
