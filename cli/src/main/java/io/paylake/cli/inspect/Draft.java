package io.paylake.cli.inspect;

import static io.paylake.cli.inspect.KnownSettings.list;
import static io.paylake.cli.inspect.KnownSettings.quote;

import io.paylake.cli.console.TextTable;
import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.common.config.FieldsConfig.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A commented configuration, guessed from a look at the sources. */
public final class Draft {
  private static final int SAMPLE_ROWS = 2_000;

  private final KnownSettings known;
  private final TextTable summary = new TextTable("setting", "field", "for example");
  private final List<String> advice = new ArrayList<>();
  private boolean complete = true;
  private String yaml = "";

  private Draft(KnownSettings known) {
    this.known = known;
  }

  public static Draft of(KnownSettings known, String orders, String payments) {
    Draft draft = new Draft(known);
    boolean shared = orders.equals(payments);
    SourceLook orderLook = SourceLook.at(known, orders);
    SourceLook paymentLook = shared ? orderLook : SourceLook.at(known, payments);
    draft.yaml =
        known.document(
            draft.input(Input.ORDERS, orders, orderLook, shared),
            draft.input(Input.PAYMENTS, payments, paymentLook, shared));
    Set<String> variables = new TreeSet<>(known.secrets().keySet());
    if (!variables.isEmpty()) {
      draft.advice.add(
          "Secrets were not written. Set in the environment: "
              + String.join(", ", variables)
              + ".");
    }
    if (draft.complete) {
      draft.tryOut(known.parse(draft.yaml));
    }
    return draft;
  }

  private List<String> input(Input input, String source, SourceLook look, boolean shared) {
    List<Column> columns = Column.of(look.rows().fields(), look.rows().rows());
    Guess guess = new Guess(columns, input, shared, look.isChangeLog());
    Column time = guess.column(Role.TIME);
    if (time == null && guess.column(Role.ORDER_ID) == null) {
      look.rows().refuseWrappedList(source);
    }
    List<String> lines = known.sourceLines(source);
    lines.addAll(look.formatLines());
    lines.add("fields:");
    for (Role role : Role.of(input)) {
      lines.add("  " + field(input, role, guess, columns));
    }
    if (time != null) {
      zone(input, time, lines);
    }
    Column amount = guess.column(Role.AMOUNT);
    if (amount != null && amount.isCalled("(^|_)(cents?|minor|pence|fen)($|_)")) {
      lines.add("minor-units: 2  # The amount's name says that it counts hundredths.");
    }
    Guess.Filter filter = guess.filter();
    if (filter != null) {
      lines.add("# Only these rows count. The sample has: " + list(filter.column().values()));
      lines.add("where: " + filter.yaml());
      summary.row(input.label() + ".where", filter.column().name(), list(filter.kept()));
    } else if (input == Input.PAYMENTS) {
      guess.status().ifPresent(status -> suggestFilter(status, lines));
    }
    suggestDimensions(guess, lines);
    return lines;
  }

  private String field(Input input, Role role, Guess guess, List<Column> columns) {
    Column column = guess.column(role);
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
                list(columns.stream().map(Column::name).toList()),
                role == Role.TIME
                    ? " A date and a time of day in separate columns must be joined first."
                    : ""));
    return role.key(input) + ":  # Required: name the field.";
  }

  private void zone(Input input, Column time, List<String> lines) {
    Optional<String> named = time.zoneInName();
    if (named.isPresent()) {
      lines.add("time-zone: " + quote(named.get()) + "  # The time's name says so.");
      summary.row(input.label() + ".time-zone", time.name(), named.get());
    } else if (known.timeZone().equals("UTC")
        && time.example().matches(".*(:\\d\\d([.,]\\d+)?| [AP]M)")) {
      advice.add(
          input.label()
              + ".fields.time names no zone, and is read as UTC. If it is local time, set time-zone.");
    }
  }

  private static void suggestFilter(Column status, List<String> lines) {
    lines.add("# If some rows are not payments that succeeded, list the values of those that are.");
    lines.add("# The sample has: " + list(status.values()));
    lines.add("# where: " + new Guess.Filter(status, Statuses.successes(status)).yaml());
  }

  private static void suggestDimensions(Guess guess, List<String> lines) {
    List<String> named = new ArrayList<>();
    for (Column column : guess.free()) {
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
      if (input == Input.PAYMENTS) {
        Statuses.warning(config, sample).map(SampleReport::printable).ifPresent(advice::add);
      }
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
