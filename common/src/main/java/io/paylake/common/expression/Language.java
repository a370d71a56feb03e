package io.paylake.common.expression;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.NullValue;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelFunctionBinding;
import java.math.BigDecimal;
import java.util.Map;
import java.util.stream.Collectors;

/** CEL as paylake offers it. No function in it can reach a file, the network or the clock. */
final class Language {
  private static final int MOST_CHARACTERS = 10_000;
  private static final int MOST_ITERATIONS = 100_000;
  private static final ObjectReader JSON =
      new ObjectMapper()
          .readerFor(JsonNode.class)
          .with(
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  static final Cel CEL =
      CelFactory.plannerCelBuilder()
          .setOptions(
              CelOptions.current()
                  .enableHeterogeneousNumericComparisons(true)
                  .maxExpressionCodePointSize(MOST_CHARACTERS)
                  .comprehensionMaxIterations(MOST_ITERATIONS)
                  .build())
          .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
          .addCompilerLibraries(
              CelExtensions.strings(), CelExtensions.regex(), CelExtensions.optional())
          .addRuntimeLibraries(
              CelExtensions.strings(), CelExtensions.regex(), CelExtensions.optional())
          .addFunctionDeclarations(
              CelFunctionDecl.newFunctionDeclaration(
                  "json",
                  CelOverloadDecl.newGlobalOverload(
                      "json_string", SimpleType.DYN, SimpleType.STRING)))
          .addFunctionBindings(
              CelFunctionBinding.from("json_string", String.class, Language::parseJson))
          .build();

  private Language() {}

  private static Object parseJson(String text) throws CelEvaluationException {
    try {
      return toCel(JSON.readValue(text));
    } catch (JsonProcessingException e) {
      throw new CelEvaluationException("json() was given text that is not JSON");
    }
  }

  private static Object toCel(JsonNode node) {
    return switch (node.getNodeType()) {
      case OBJECT ->
          node.propertyStream()
              .collect(Collectors.toMap(Map.Entry::getKey, entry -> toCel(entry.getValue())));
      case ARRAY -> node.valueStream().map(Language::toCel).toList();
      case BOOLEAN -> node.booleanValue();
      case STRING -> node.textValue();
      case NUMBER -> numberOf(node);
      default -> NullValue.NULL_VALUE;
    };
  }

  /** A number with more digits than CEL keeps is given as text. */
  private static Object numberOf(JsonNode number) {
    if (number.isIntegralNumber()) {
      return number.canConvertToLong() ? (Object) number.longValue() : number.asText();
    }
    double near = number.doubleValue();
    return Double.isFinite(near) && BigDecimal.valueOf(near).compareTo(number.decimalValue()) == 0
        ? (Object) near
        : number.asText();
  }
}
