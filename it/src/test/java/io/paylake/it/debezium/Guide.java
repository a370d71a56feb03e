package io.paylake.it.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The code blocks of a page of the manual, with this test's addresses in place of the page's. */
final class Guide {

  private static final Pattern BLOCK = Pattern.compile("(?s)```(\\w+)\n(.*?)```");

  private final Map<String, Deque<String>> blocks = new HashMap<>();

  Guide(Path page, Map<String, String> replacements) throws IOException {
    String text = Files.readString(page);
    for (Map.Entry<String, String> each : replacements.entrySet()) {
      assertThat(text).contains(each.getKey());
      text = text.replace(each.getKey(), each.getValue());
    }
    BLOCK
        .matcher(text)
        .results()
        .forEach(
            block ->
                blocks
                    .computeIfAbsent(block.group(1), language -> new ArrayDeque<>())
                    .add(block.group(2)));
  }

  /** Takes the next block in a language. */
  String next(String language) {
    return blocks.get(language).remove();
  }

  /** Takes the next block of commands, each as its arguments. */
  List<List<String>> nextCommands() {
    return next("sh").lines().map(line -> Stream.of(line.split(" ")).skip(1).toList()).toList();
  }

  boolean isFinished() {
    return blocks.values().stream().allMatch(Deque::isEmpty);
  }
}
