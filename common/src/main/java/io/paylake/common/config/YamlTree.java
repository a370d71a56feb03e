package io.paylake.common.config;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * Turns YAML into maps, lists and text. Every scalar stays text, so {@code 007} keeps its zeros,
 * and {@code ${NAME}} is replaced after parsing, so a variable's value is never read as YAML.
 */
final class YamlTree {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

  /** Hides a variable's braces from the parser, which would end a {@code {a: b}} mapping there. */
  private static final String MASK = "\uE000$1\uE001";

  private static final Pattern MASKED = Pattern.compile("\uE000(\\w+)\uE001");
  private static final int MAX_DEPTH = 20;

  private final Path file;
  private final Map<String, String> environment;

  YamlTree(Path file, Map<String, String> environment) {
    this.file = file;
    this.environment = environment;
  }

  Section parse(String yaml) {
    String masked = VARIABLE.matcher(yaml.replaceFirst("^\uFEFF", "")).replaceAll(MASK);
    Node root;
    try {
      root = new Compose(LoadSettings.builder().build()).composeString(masked).orElse(null);
    } catch (MarkedYamlEngineException e) {
      // The library's own message quotes the line, which may hold a password.
      String line = e.getProblemMark().map(mark -> ", line " + (mark.getLine() + 1)).orElse("");
      throw new ConfigException(file + line + ": not valid YAML: " + e.getProblem());
    } catch (YamlEngineException e) {
      throw new ConfigException(file + ": not valid YAML: " + e.getMessage());
    }
    if (!(root instanceof MappingNode mapping)) {
      throw new ConfigException(file + " must hold the keys orders, payments and warehouse.");
    }
    return new Section(file, "", mapping(mapping, 0));
  }

  private Object value(Node node, int depth) {
    if (depth > MAX_DEPTH) {
      throw error(node, "is nested too deeply.");
    }
    if (node instanceof MappingNode mapping) {
      return mapping(mapping, depth);
    }
    if (node instanceof SequenceNode sequence) {
      return sequence.getValue().stream().map(item -> value(item, depth + 1)).toList();
    }
    return MASKED
        .matcher(((ScalarNode) node).getValue())
        .replaceAll(match -> Matcher.quoteReplacement(variable(node, match.group(1))));
  }

  private Map<String, Object> mapping(MappingNode node, int depth) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (NodeTuple entry : node.getValue()) {
      if (!(value(entry.getKeyNode(), depth + 1) instanceof String key)) {
        throw error(entry.getKeyNode(), "a key must be plain text.");
      }
      if (values.put(key, value(entry.getValueNode(), depth + 1)) != null) {
        throw error(entry.getKeyNode(), "\"" + key + "\" is set twice.");
      }
    }
    return values;
  }

  private String variable(Node node, String name) {
    String value = environment.get(name);
    if (value == null) {
      throw error(node, "the environment variable " + name + " is not set.");
    }
    return value;
  }

  private ConfigException error(Node node, String problem) {
    int line = node.getStartMark().map(mark -> mark.getLine() + 1).orElse(0);
    return new ConfigException(file + ", line " + line + ": " + problem);
  }
}
