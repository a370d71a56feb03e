package io.paylake.common.expression;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelErrorCode;
import dev.cel.common.CelIssue;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.CelKind;
import dev.cel.common.types.CelType;
import dev.cel.common.types.NullableType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.NullValue;
import dev.cel.compiler.CelCompilerBuilder;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.Program;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A checked expression, which several threads may evaluate. Each field in it is text, or null if it
 * has no value.
 */
public final class RowExpression {
  private static final Map<String, RowExpression> COMPILED = new ConcurrentHashMap<>();
  private static final Set<CelKind> SINGLE_VALUES =
      EnumSet.of(
          CelKind.STRING,
          CelKind.INT,
          CelKind.DOUBLE,
          CelKind.BOOL,
          CelKind.TIMESTAMP,
          CelKind.NULL_TYPE,
          CelKind.DYN);

  private final List<String> fields;
  private final CelType type;
  private final Program program;

  /** Why an expression is not valid, or has no result for one row. */
  public static final class Failure extends Exception {
    private final boolean wrongType;

    Failure(String reason, boolean wrongType) {
      super(reason, null, false, false);
      this.wrongType = wrongType;
    }

    /** Returns whether an operation was given a value of another type, as null is. */
    public boolean isWrongType() {
      return wrongType;
    }
  }

  private RowExpression(String source) throws CelValidationException, CelEvaluationException {
    var variables = new FieldVariables(Language.CEL.parse(source).getAst());
    fields = variables.fields();
    CelCompilerBuilder compiler = Language.CEL.toCompilerBuilder();
    for (int index = 0; index < fields.size(); index++) {
      compiler.addVar(FieldVariables.variable(index), NullableType.create(SimpleType.STRING));
    }
    CelAbstractSyntaxTree checked = compiler.build().check(variables.rewritten()).getAst();
    type = checked.getResultType();
    program = Language.CEL.createProgram(checked);
  }

  /** Parses and type-checks an expression. */
  public static RowExpression compile(String source) throws Failure {
    RowExpression known = COMPILED.get(source);
    if (known != null) {
      return known;
    }
    try {
      known = new RowExpression(source);
    } catch (CelValidationException e) {
      throw new Failure(describe(e.getErrors().get(0)), false);
    } catch (CelEvaluationException e) {
      throw new Failure(reasonOf(e), false);
    }
    if (!SINGLE_VALUES.contains(known.type.kind())) {
      throw new Failure(
          "it gives a value of type "
              + known.type.name()
              + ", and not text, a number, a time, true or false",
          false);
    }
    COMPILED.put(source, known);
    return known;
  }

  /** Returns an expression that has been checked before, as those of a configuration have. */
  public static RowExpression of(String source) {
    try {
      return compile(source);
    } catch (Failure e) {
      throw new IllegalArgumentException(source, e);
    }
  }

  private static String describe(CelIssue issue) {
    String message =
        issue
            .getMessage()
            .replaceFirst(" \\((candidates|in container).*", "")
            .replace("wrapper(string)", "string");
    String hint =
        message.matches(".*no matching overload.*string.*")
            ? ". Fields are text: for a number, write double(amount) or int(amount)"
            : message.contains("does not support field selection")
                ? ". To test for a value, write field != null"
                : "";
    return "%s, at character %d%s"
        .formatted(message, issue.getSourceLocation().getColumn() + 1, hint);
  }

  private static String reasonOf(CelEvaluationException e) {
    Throwable cause = e.getCause() instanceof CelEvaluationException inner ? inner : e;
    return String.valueOf(cause.getMessage())
        .replaceFirst("^evaluation error( at <input>:\\d+)?: ", "")
        .replaceFirst("\\.$", "");
  }

  /** Returns how an expression names a field. */
  public static String reference(String field) {
    boolean plain =
        field.matches("[A-Za-z_]\\w{0,99}+(\\.[A-Za-z_]\\w{0,99}+){0,20}")
            && !field.matches(
                "(.*\\.)?(in|null|true|false|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)(\\..*)?");
    return plain ? field : FieldVariables.ROW + "[" + literal(field) + "]";
  }

  /** Returns how an expression spells a text. */
  public static String literal(String text) {
    return "'"
        + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n").replace("\r", "\\r")
        + "'";
  }

  /** Returns the source fields that it reads. */
  public List<String> fields() {
    return fields;
  }

  public boolean mayBeCondition() {
    return type.kind() == CelKind.BOOL || type.kind() == CelKind.DYN;
  }

  /**
   * Returns a string, a long, a double, a boolean, an instant, or null for no value.
   *
   * @param values those of the {@link #fields()}, in their order
   */
  public @Nullable Object evaluate(@Nullable String[] values) throws Failure {
    Object result;
    try {
      result = program.eval(name -> valueOf(FieldVariables.indexOf(name), values));
    } catch (CelEvaluationException e) {
      throw new Failure(reasonOf(e), e.getErrorCode() == CelErrorCode.OVERLOAD_NOT_FOUND);
    }
    if (result instanceof String
        || result instanceof Boolean
        || result instanceof Long
        || result instanceof Double
        || result instanceof Instant) {
      return result;
    }
    if (result instanceof NullValue) {
      return null;
    }
    throw new Failure("it gives an object or a list, and not one value", false);
  }

  private static Optional<Object> valueOf(int index, @Nullable String[] values) {
    return index < 0 || index >= values.length
        ? Optional.empty()
        : Optional.of(values[index] == null ? NullValue.NULL_VALUE : values[index]);
  }
}
