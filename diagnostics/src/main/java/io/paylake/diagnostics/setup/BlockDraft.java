package io.paylake.diagnostics.setup;

import static io.paylake.diagnostics.setup.InitOptions.list;
import static io.paylake.diagnostics.setup.InitOptions.quote;

import io.paylake.common.Input;
import io.paylake.common.config.FieldNames;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.mapping.ValueShapes;
import io.paylake.ingest.keys.SharedOrderIds;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The lines of one block, guessed from a look at its source and from what the other input shows.
 */
final class BlockDraft {
  private final InitOptions options;
  private final Input input;
  private final String label;
  private final String source;
  private final DetectedSource look;
  private final @Nullable TableChoice table;
  private final RowFilter filter;
  private final boolean holdsBoth;
  private final List<List<String>> summary = new ArrayList<>();
  private final List<String> advice = new ArrayList<>();
  private FieldGuess guess;
  private String minorUnits = AmountGuess.WHOLE;
  private List<String> idPrefix = List.of();
  private final Map<Role, String> doubts = new EnumMap<>(Role.class);
  private @Nullable SampledColumn undecidedStatus;
  private @Nullable SetbackDraft setback;

  /**
   * Makes a first guess, from this source alone. {@code shared} says that the other input has the
   * same source.
   */
  BlockDraft(
      InitOptions options,
      Input input,
      String label,
      String source,
      DetectedSource look,
      boolean shared) {
    this.options = options;
    this.input = input;
    this.label = label;
    this.source = source;
    this.look = look;
    boolean severalTables = TableChoice.tablesIn(look.rows()).size() > 1;
    table = severalTables ? TableChoice.of(look.rows(), input, options.tables().get(input)) : null;
    filter =
        new RowFilter(
            SampledTable.of(
                look.rows().fields(), table == null ? look.rows().rows() : table.rows()));
    if (table != null) {
      filter.keep(table.field(), table.tables());
    }
    holdsBoth = shared && table == null && !OwnRows.splitEvents(filter, input);
    guess = new FieldGuess(filter.kept(), input, traitsBy(null), null);
  }

  private SourceTraits traitsBy(@Nullable SampledColumn key) {
    return SourceTraits.of(filter.kept(), key, holdsBoth, look.isChangeLog());
  }

  FieldGuess guess() {
    return guess;
  }

  /** Returns whether each row is both an order and its payment. */
  boolean holdsBoth() {
    return holdsBoth;
  }

  /**
   * Chooses the rows and the other fields, now that the order's id is known as well as it can be.
   *
   * @param idsRecur whether that id is of several orders, so that it may rightly be paid several
   *     times
   */
  void settle(@Nullable SampledColumn key, boolean idsRecur) {
    SampledColumn id = key == null ? guess.column(Role.ORDER_ID) : key;
    if (id != null) {
      filter.add(id);
    }
    if (!holdsBoth) {
      OwnRows.leaveOutTests(filter);
    }
    SourceTraits traits = traitsBy(id);
    guess = new FieldGuess(filter.kept(), input, traits, id);
    SampledColumn time = guess.column(Role.TIME);
    if (id != null && time != null) {
      OwnRows.leaveOutNotices(filter, id, time);
      if (input == Input.ORDERS && !look.isChangeLog()) {
        OwnRows.keepPlacing(filter, id, time);
      }
    }
    PaymentRows rows = input == Input.PAYMENTS ? new PaymentRows(filter, guess, traits) : null;
    if (rows != null) {
      if (!idsRecur) {
        rows.doubtTwicePaid();
      }
      undecidedStatus = rows.undecided().orElse(null);
    }
    guess = new FieldGuess(filter.kept(), input, traits, id);
    setback =
        (rows == null
                ? new CancelledRows(filter.kept(), guess, traits).draft()
                : new FailedRows(rows.ownRows(), filter, guess, traits).draft())
            .orElse(null);
    guess.timeDoubt().ifPresent(reason -> doubts.put(Role.TIME, reason));
    minorUnits = AmountGuess.unitsByName(guess.column(Role.AMOUNT));
  }

  /** Returns whether so many ids come at several times that they may be those of several shops. */
  boolean idsRecur() {
    SampledColumn id = guess.column(Role.ORDER_ID);
    SampledColumn time = guess.column(Role.TIME);
    return id != null
        && time != null
        && SharedOrderIds.areTooMany(guess.table().variesWithin(id, time), id.values().size());
  }

  /** Leaves the order's id for the user to name, for this reason. */
  void doubtKey(String reason) {
    doubts.put(Role.ORDER_ID, reason);
  }

  void setAmount(@Nullable SampledColumn column, String units) {
    Optional.ofNullable(column).ifPresent(amount -> guess.set(Role.AMOUNT, amount));
    minorUnits = units;
  }

  /** Has the order's id begin with some further fields. */
  void setIdPrefix(List<String> fields) {
    idPrefix = fields;
  }

  /**
   * Leaves {@code failed-when} or {@code cancelled-when} as a comment, if the block has more
   * rejects with it than without.
   */
  void withholdSetbackIfItRejects(LongSupplier rejects) {
    SetbackDraft drafted = setback;
    long with = drafted != null && drafted.isSet() ? rejects.getAsLong() : 0;
    if (drafted != null && with > 0) {
      setback =
          drafted.withheld(
              "With it, more of the sampled rows would be rejected. To see why, set it and run check.");
      setback = rejects.getAsLong() < with ? setback : drafted;
    }
  }

  boolean isComplete() {
    return guess.column(Role.TIME) != null
        && guess.column(Role.ORDER_ID) != null
        && doubts.isEmpty()
        && !minorUnits.equals(AmountGuess.UNDECIDED)
        && undecidedStatus == null;
  }

  /** Returns the other columns of a primary key that the order's id is part of. */
  List<String> restOfPrimaryKey() {
    SampledColumn id = guess.column(Role.ORDER_ID);
    String name = (table == null ? TableChoice.tablesIn(look.rows()) : table.tables()).get(0);
    List<String> key = look.primaryKeys().getOrDefault(name, List.of());
    return id == null || !key.contains(id.name())
        ? List.of()
        : key.stream()
            .filter(
                column ->
                    !column.equals(id.name())
                        && guess.table().named(column).filter(each -> !each.isTime()).isPresent())
            .toList();
  }

  /**
   * Returns this block's name for a column of the orders: the same, or that of the one column with
   * its values.
   */
  Optional<String> counterpartOf(SampledColumn column) {
    List<SampledColumn> alike =
        guess.free().stream()
            .filter(
                each ->
                    each.filled() == guess.table().rows().size()
                        && each.values().size() > 1
                        && column.values().containsAll(each.values()))
            .toList();
    return guess
        .table()
        .named(column.name())
        .or(() -> alike.stream().filter(each -> alike.size() == 1).findFirst())
        .map(SampledColumn::name);
  }

  List<String> lines() {
    summary.clear();
    advice.clear();
    List<String> lines = options.sourceLines(source);
    lines.addAll(look.formatLines());
    lines.add("fields:");
    for (Role role : Role.of(input)) {
      if (role.hasDefault() || column(role) != null) {
        lines.add("  " + field(role));
      }
    }
    Optional.ofNullable(guess.column(Role.TIME)).ifPresent(time -> zone(time, lines));
    if (minorUnits.equals(AmountGuess.UNDECIDED)) {
      lines.add("minor-units:  # Required: 2 if the amounts count cents, or else 0.");
      advice.add(
          label
              + ".minor-units is left empty. No amount of either input has decimals: set it to 2 if they count cents, or else to 0.");
    } else if (!minorUnits.equals(AmountGuess.WHOLE)) {
      lines.add("minor-units: " + minorUnits + "  # The amounts count cents, or the like.");
      summary.add(List.of(label + ".minor-units", minorUnits, ""));
    }
    lines.addAll(filter.lines());
    filter
        .conditions()
        .forEach((field, kept) -> summary.add(List.of(label + ".where", field, kept)));
    if (undecidedStatus != null) {
      advice.add(
          "%s: %s is one of %s. List those of a payment that succeeded in %1$s.where."
              .formatted(label, undecidedStatus.name(), list(undecidedStatus.values())));
    }
    if (setback != null) {
      lines.add(setbackLine(setback));
    }
    lines.addAll(dimensionLines());
    return lines;
  }

  private String setbackLine(SetbackDraft draft) {
    String key = MappingConfig.setbackKey(input);
    if (!draft.isSet()) {
      advice.add("%s.%s is left as a comment. %s".formatted(label, key, draft.obstacle()));
      return "# " + key + ": " + draft.condition().yaml();
    }
    draft
        .condition()
        .conditions()
        .forEach((field, values) -> summary.add(List.of(label + "." + key, field, values)));
    return key + ": " + draft.condition().yaml();
  }

  private List<String> dimensionLines() {
    Map<String, SampledColumn> picked =
        input == Input.ORDERS
            ? Map.of()
            : DimensionGuess.ofPayments(
                guess, setback == null ? List.of() : setback.condition().passing());
    picked
        .values()
        .forEach(
            column -> summary.add(List.of(label + ".dimensions", column.name(), column.example())));
    return DimensionGuess.lines(
        picked, guess.free().stream().filter(column -> !filter.reads(column)).toList());
  }

  private @Nullable SampledColumn column(Role role) {
    return setback != null && setback.fields().containsKey(role)
        ? setback.fields().get(role)
        : guess.column(role);
  }

  /** Returns, for the last {@link #lines}, each setting with its field and an example. */
  List<List<String>> summary() {
    return summary;
  }

  List<String> advice() {
    return advice;
  }

  private String field(Role role) {
    SampledColumn column = column(role);
    String setting = label + ".fields." + role.key(input);
    boolean doubted = doubts.containsKey(role);
    if (column != null && !doubted) {
      List<String> names =
          Stream.concat(
                  role == Role.ORDER_ID ? idPrefix.stream() : Stream.empty(),
                  Stream.of(column.name()))
              .toList();
      summary.add(List.of(setting, String.join(", ", names), column.example()));
      String spelt = names.stream().map(InitOptions::field).collect(Collectors.joining(", "));
      return "%s: %s  # %s"
          .formatted(
              role.key(input), names.size() == 1 ? spelt : "[" + spelt + "]", column.example());
    }
    if (role == Role.AMOUNT) {
      advice.add("No field was found for " + setting + ", so its sums will be empty.");
    }
    if (!role.required()) {
      return "# " + role.key(input) + ": (none was found)";
    }
    String fields =
        "Name one of: "
            + list(
                guess.table().columns().stream()
                    .map(SampledColumn::name)
                    .filter(name -> !FieldNames.isExpression(name))
                    .toList())
            + ".";
    advice.add(
        doubted
            ? "%s is left empty. %s %s".formatted(setting, doubts.get(role), fields)
            : "No field was found for %s. %s".formatted(setting, fields));
    return role.key(input) + ":  # Required: name the field.";
  }

  private void zone(SampledColumn time, List<String> lines) {
    Optional<String> named = time.zoneInName();
    if (named.isPresent()) {
      lines.add("time-zone: " + quote(named.get()) + "  # The time's name says so.");
      summary.add(List.of(label + ".time-zone", time.name(), named.get()));
    } else if (options.timeZone() == null && new ValueShapes().needsZone(time.values().get(0))) {
      advice.add(
          label
              + ".fields.time names no zone, and is read as UTC. If it is local time, set time-zone.");
    }
  }
}
