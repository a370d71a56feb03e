package io.paylake.formats.mapping;

import io.paylake.common.config.FieldNames;
import io.paylake.common.expression.RowExpression;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.BadRecord.Reason;
import io.paylake.formats.row.Value;
import io.paylake.formats.row.Value.Kind;
import java.time.Instant;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a mapping names: a field of the source, or an expression, which is evaluated only when it is
 * read.
 */
final class MappedField {
  private final Value value;
  private final @Nullable RowExpression expression;
  private final Value[] inputs;
  private final @Nullable String[] texts;

  /** Asks for the slots that a name needs. With no name, the field never has a value. */
  MappedField(@Nullable String name, Function<String, Value> slots) {
    expression =
        name != null && FieldNames.isExpression(name)
            ? RowExpression.of(FieldNames.sourceOf(name))
            : null;
    value =
        name == null || expression != null
            ? new Value(name == null ? "" : name)
            : slots.apply(name);
    inputs =
        expression == null
            ? new Value[0]
            : expression.fields().stream().map(slots).toArray(Value[]::new);
    texts = new String[inputs.length];
  }

  /**
   * Returns the value. An expression that cannot do without a field has none where that field has
   * none.
   */
  Value read() throws BadRecord {
    return expression == null ? value : evaluate(expression, false);
  }

  /** Returns the value in a condition, where an expression must give true or false. */
  Value readInCondition() throws BadRecord {
    return expression == null ? value : evaluate(expression, true);
  }

  private Value evaluate(RowExpression computed, boolean isCondition) throws BadRecord {
    Value missing = null;
    for (int index = 0; index < inputs.length; index++) {
      Value input = inputs[index];
      if (input.kind() == Kind.NESTED) {
        throw failure(input.path() + " is an object or a list, and not one value");
      }
      missing = input.isMissing() ? input : missing;
      texts[index] = input.isMissing() ? null : input.readable();
    }
    Object result;
    try {
      result = computed.evaluate(texts);
    } catch (RowExpression.Failure e) {
      if (missing == null || !e.isWrongType()) {
        throw failure(e.getMessage());
      }
      if (isCondition) {
        throw failure(missing.path() + " has no value. Test that first, with == null");
      }
      result = null;
    }
    if (isCondition && !(result instanceof Boolean)) {
      throw failure("it gives neither true nor false");
    }
    store(result);
    return value;
  }

  /** A field that is handed on unchanged keeps its kind, so that a number or a time stays one. */
  @SuppressWarnings("ReferenceEquality")
  private void store(@Nullable Object result) {
    for (int index = 0; index < inputs.length; index++) {
      if (result != null && result == texts[index]) {
        value.set(inputs[index]);
        return;
      }
    }
    if (result == null) {
      value.set(Kind.NULL);
    } else if (result instanceof Long number) {
      value.set(Kind.NUMBER, number);
    } else if (result instanceof Double number) {
      value.setDouble(number);
    } else if (result instanceof Instant time) {
      value.set(Kind.INSTANT, time.toEpochMilli());
    } else {
      value.set(Kind.TEXT, result.toString());
    }
  }

  private BadRecord failure(@Nullable String reason) {
    return new BadRecord(
        Reason.BAD_EXPRESSION,
        value.path(),
        "%s failed: %s.".formatted(value.path(), StringUtils.abbreviate(reason, 200)));
  }
}
