package io.paylake.analytics.ddl;

import static java.util.stream.Collectors.joining;

import io.paylake.warehouse.views.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** SQL in one dialect, and what its reader must know before running it. */
public final class Script {
  private final Dialect dialect;
  private final StringBuilder text = new StringBuilder();
  private final List<String> warnings = new ArrayList<>();

  Script(Dialect dialect) {
    this.dialect = dialect;
  }

  /** Starts a section. */
  void comment(String lines) {
    text.append(text.isEmpty() ? "" : "\n");
    lines.lines().forEach(line -> text.append("-- ").append(line).append('\n'));
  }

  /** Adds a comment that is also shown apart from the script. */
  void warn(String message) {
    comment(message);
    warnings.add(message);
  }

  @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not a dependency.
  void statement(String template, Object... parts) {
    text.append(template.formatted(parts)).append(";\n");
  }

  /** Returns a {@code WITH} clause. Trino's keys are names, and Flink's are strings. */
  String with(Map<String, String> options) {
    return options.entrySet().stream()
        .map(
            option ->
                (dialect == Dialect.TRINO
                        ? dialect.name(option.getKey())
                        : dialect.text(option.getKey()))
                    + " = "
                    + dialect.text(option.getValue()))
        .collect(joining(",\n  ", "WITH (\n  ", ")"));
  }

  public List<String> warnings() {
    return warnings;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
