package io.paylake.flink;

import io.paylake.common.config.ConfigException;
import java.util.stream.Stream;
import org.apache.flink.runtime.util.EnvironmentInformation;

/** The versions of Flink that paylake runs on, grouped by the client that can submit to them. */
public enum FlinkLine {
  V1("1\\.20"),
  V2("2\\.[12]");

  private final String versions;

  FlinkLine(String versions) {
    this.versions = versions;
  }

  /** Returns that of the Flink on this class path. */
  public static FlinkLine current() {
    return of(EnvironmentInformation.getVersion());
  }

  /** Throws unless paylake runs on the Flink on this class path. */
  public static void requireSupported() {
    of(EnvironmentInformation.getVersion());
  }

  /** Takes a version as Flink reports it. A vendor may append its own, as in 1.20.1-amzn-0. */
  static FlinkLine of(String version) {
    return Stream.of(values())
        .filter(line -> version.matches(line.versions + "(\\D.*)?"))
        .findAny()
        .orElseThrow(
            () ->
                new ConfigException(
                    ("The cluster runs Flink %s, but paylake runs on Flink 1.20, 2.1 and 2.2. Use one of"
                            + " those, or \"paylake run\" without a cluster.")
                        .formatted(version)));
  }
}
