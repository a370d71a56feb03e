package io.paylake.diagnostics.setup;

import static io.paylake.diagnostics.setup.InitOptions.list;
import static io.paylake.diagnostics.setup.InitOptions.quote;

import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.text.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A commented configuration, guessed from a look at the sources. */
public final class ConfigDraft {
  private static final int SAMPLE_ROWS = 2_000;

  private final InitOptions options;
  private final TextTable summary = new TextTable("setting", "field", "for example");
  private final List<String> advice = new ArrayList<>();
  private boolean complete = true;
  private String yaml = "";

  private ConfigDraft(InitOptions options) {
    this.options = options;
  }

  public static ConfigDraft of(InitOptions options, String orders, String payments) {
    ConfigDraft draft = new ConfigDraft(options);
    boolean shared = orders.equals(payments);
    DetectedSource orderLook = DetectedSource.at(options, orders);
    DetectedSource paymentLook = shared ? orderLook : DetectedSource.at(options, payments);
    draft.yaml =
        options.document(
            draft.input(Input.ORDERS, orders, orderLook, shared),
            draft.input(Input.PAYMENTS, payments, paymentLook, shared));
    Set<String> variables = new TreeSet<>(options.secrets().keySet());
    if (!variables.isEmpty()) {
      draft.advice.add(
          "Secrets were not written. Set in the environment: "
              + String.join(", ", variables)
              + ".");
    }
    if (draft.complete) {
      draft.tryOut(options.parse(draft.yaml));
    }
    return draft;
  }

  private List<String> input(Input input, String source, DetectedSource look, boolean shared) {
    List<SampledColumn> columns = SampledColumn.of(look.rows().fields(), look.rows().rows());
    FieldGuess guess = new FieldGuess(columns, input, shared, look.isChangeLog());
    SampledColumn time = guess.column(Role.TIME);
    if (time == null && guess.column(Role.ORDER_ID) == null) {
      look.rows().refuseWrappedList(source);
    }
    List<String> lines = options.sourceLines(source);
    lines.addAll(look.formatLines());
    lines.add("fields:");
    for (Role role : Role.of(input)) {
      lines.add("  " + field(input, role, guess, columns));
    }
    if (time != null) {
      zone(input, time, lines);
    }
    SampledColumn amount = guess.column(Role.AMOUNT);
    if (amount != null && amount.isCalled("(^|_)(cents?|minor|pence|fen)($|_)")) {
      lines.add("minor-units: 2  # The amount's name says that it counts hundredths.");
    }
    FieldGuess.Filter filter = guess.filter();
    if (filter != null) {
      lines.add("# Only these rows count. The sample has: " + list(filter.column().values()));
      lines.add("where: " + filter.yaml());
      summary.row(input.label() + ".where", filter.column().name(), list(filter.kept()));
    } else if (PaymentStatuses.matterFor(input)) {
      guess.status().ifPresent(status -> suggestFilter(status, lines));
    }
    suggestDimensions(guess, lines);
    return lines;
  }

  private String field(Input input, Role role, FieldGuess guess, List<SampledColumn> columns) {
    SampledColumn column = guess.column(role);
    String setting = input.label() + ".fields." + role.key(input);
    if (column != null) {
      summary.row(setting, column.name(), column.example());
      return "%s: %s  # %s".formatted(role.key(input), quote(column.name()), column.example());
    }
    if (!role.required()) {
      return "# " + role.key(input) + ": (none was found)";
    }
    complete = false;
    advice.add(
        "No field was found for %s. Name one of: %s.%s"
            .formatted(
                setting,
                list(columns.stream().map(SampledColumn::name).toList()),
                role == Role.TIME
                    ? " A date and a time of day in separate columns must be joined first."
                    : ""));
    return role.key(input) + ":  # Required: name the field.";
  }

  private void zone(Input input, SampledColumn time, List<String> lines) {
    Optional<String> named = time.zoneInName();
    if (named.isPresent()) {
      lines.add("time-zone: " + quote(named.get()) + "  # The time's name says so.");
      summary.row(input.label() + ".time-zone", time.name(), named.get());
    } else if (options.timeZone().equals("UTC")
        && time.example().matches(".*(:\\d\\d([.,]\\d+)?| [AP]M)")) {
      advice.add(
          input.label()
              + ".fields.time names no zone, and is read as UTC. If it is local time, set time-zone.");
    }
  }

  private static void suggestFilter(SampledColumn status, List<String> lines) {
    lines.add("# If some rows are not payments that succeeded, list the values of those that are.");
    lines.add("# The sample has: " + list(status.values()));
    lines.add(
        "# where: " + new FieldGuess.Filter(status, PaymentStatuses.successes(status)).yaml());
  }

  private static void suggestDimensions(FieldGuess guess, List<String> lines) {
    List<String> named = new ArrayList<>();
    for (SampledColumn column : guess.free()) {
      if (column.isCategory(100) && !column.isAmount() && named.size() < 5) {
        String name = column.name().replaceAll("[^\\p{L}\\p{N}]+", "_").toLowerCase(Locale.ROOT);
        named.add(quote(name) + ": " + quote(column.name()));
      }
    }
    if (!named.isEmpty()) {
      lines.add("# Columns to keep and group by, as column: field.");
      lines.add("# dimensions: {" + String.join(", ", named) + "}");
    }
  }

  /** What the data leaves open, such as the order of day and month, the rejects put into words. */
  private void tryOut(Config config) {
    for (Input input : Input.values()) {
      DecodedSample sample = DecodedSample.take(config, input, SAMPLE_ROWS);
      PaymentStatuses.warning(config, input, sample)
          .map(SampleReport::printable)
          .ifPresent(advice::add);
      for (DecodedSample.Fault fault : sample.faults()) {
        advice.add(
            "%s: %s of %s sampled rows would be rejected. %s"
                .formatted(
                    input.label(),
                    TextTable.count(fault.count()),
                    TextTable.count(sample.rows()),
                    SampleReport.printable(fault.first().detail())));
      }
    }
  }

  public String yaml() {
    return yaml;
  }

  public String summary() {
    return summary.toString();
  }

  /** Returns what the user still has to decide or do. */
  public List<String> advice() {
    return advice;
  }

  /** Returns whether every required field was found. */
  public boolean isComplete() {
    return complete;
  }
}
