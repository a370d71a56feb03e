package io.paylake.common.config;

import static java.util.Objects.requireNonNull;

import io.paylake.common.expression.RowExpression;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Wherever the configuration names a field, it may give an expression. That is kept as a name too,
 * spelt {@code {expression: ...}}, so that messages and the warehouse's record of the mapping show
 * it as the user wrote it.
 */
public final class FieldNames {
  /** The key under which an expression stands. */
  public static final String EXPRESSION = "expression";

  private static final String OPENING = "{" + EXPRESSION + ": ";

  private FieldNames() {}

  public static String ofExpression(String source) {
    return OPENING + source + "}";
  }

  public static boolean isExpression(String name) {
    return name.startsWith(OPENING) && name.endsWith("}");
  }

  /** Returns the text of a name that is an expression. */
  public static String sourceOf(String name) {
    return name.substring(OPENING.length(), name.length() - 1);
  }

  /**
   * Returns the source fields that a name stands for: itself, or those that its expression reads.
   */
  public static List<String> fieldsOf(String name) {
    return isExpression(name) ? RowExpression.of(sourceOf(name)).fields() : List.of(name);
  }

  /** Reads a field's name, which may be empty, or an expression. */
  static String read(Section section, String key) {
    if (!section.isSection(key)) {
      String name = requireNonNull(section.optionalText(key));
      if (isExpression(name)) {
        throw section.error(key, "has quotes around its braces. Write {expression: \"...\"}.");
      }
      return name;
    }
    Section inner = section.section(key).allowOnly(List.of(EXPRESSION));
    compile(inner);
    return ofExpression(inner.text(EXPRESSION));
  }

  /**
   * Reads a condition: for each field, the values that it may have. An expression becomes a field
   * that must be true, and comes last, so that it sees only the rows that the others keep.
   */
  static Map<String, List<String>> readCondition(Section section) {
    Map<String, List<String>> condition = new LinkedHashMap<>();
    boolean computed = section.has(EXPRESSION) && !section.isList(EXPRESSION);
    for (String field : section.keys()) {
      if (section.isSection(field) || isExpression(field)) {
        throw section.error(
            field,
            "must list values. An expression stands beside the fields, as in {expression: \"status != 'test'\"}.");
      }
      if (section.texts(field).isEmpty()) {
        throw section.error(field, "lists no values, so it would leave out every record.");
      }
      if (!computed || !field.equals(EXPRESSION)) {
        condition.put(field, section.texts(field));
      }
    }
    if (computed) {
      if (!compile(section).mayBeCondition()) {
        throw section.mustBe(EXPRESSION, "true or false, as \"status != 'test'\" is");
      }
      condition.put(ofExpression(section.text(EXPRESSION)), List.of("true"));
    }
    return condition;
  }

  private static RowExpression compile(Section section) {
    try {
      return RowExpression.compile(section.text(EXPRESSION));
    } catch (RowExpression.Failure e) {
      throw section.error(
          EXPRESSION,
          "is \"%s\", which is not valid: %s.".formatted(section.text(EXPRESSION), e.getMessage()));
    }
  }
}
