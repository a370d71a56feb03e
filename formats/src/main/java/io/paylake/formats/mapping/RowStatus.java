package io.paylake.formats.mapping;

import io.paylake.common.Input;
import io.paylake.common.config.FieldNames;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads what a row says of itself: whether it counts, has failed or is cancelled. */
final class RowStatus {
  private final Condition where;
  private final @Nullable Condition failedWhen;
  private final @Nullable Condition cancelledWhen;
  private final Condition ownTable;
  private final ValueDictionary codes;

  /** Reads the rows in some slots: the current ones, or those before an update. */
  RowStatus(MappingConfig mapping, Slots slots, Function<String, Value> row) {
    where = new Condition(mapping.where(), row);
    Condition setback = Condition.ifAny(mapping.setback(), row);
    boolean payments = mapping.fields().input() == Input.PAYMENTS;
    failedWhen = payments ? setback : null;
    cancelledWhen = payments ? null : setback;
    Map<String, List<String>> others = onEnvelope(mapping.where());
    others.keySet().removeAll(mapping.setback().keySet());
    ownTable = new Condition(others, slots::want);
    codes =
        new ValueDictionary(
            new MappedField(mapping.fields().field(Role.FAILURE), row), UnaryOperator.identity());
  }

  /** Returns the part of a condition that tests where a row is from. */
  static Map<String, List<String>> onEnvelope(Map<String, List<String>> condition) {
    Map<String, List<String>> part = new LinkedHashMap<>(condition);
    part.keySet().removeIf(name -> !FieldNames.fieldsOf(name).stream().allMatch(Slots::isMeta));
    return part;
  }

  /** Of {@code where}, only the choice of a table or a topic applies to a failed attempt. */
  boolean failed() throws BadRecord {
    return failedWhen != null && ownTable.holds() && failedWhen.holds();
  }

  boolean passesWhere() throws BadRecord {
    return where.holds();
  }

  boolean cancelled() throws BadRecord {
    return cancelledWhen != null && cancelledWhen.holds();
  }

  @Nullable String failureCode() throws BadRecord {
    return codes.read();
  }
}
