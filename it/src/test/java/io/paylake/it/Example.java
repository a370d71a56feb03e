package io.paylake.it;

import io.paylake.analytics.query.Database;
import io.paylake.common.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A copy of a folder of {@code examples}, so that running it leaves nothing in the repository. */
record Example(Path file) {
  static final Path ALL = Path.of("../examples");

  /** Copies the example, with these values in place of its environment variables. */
  static Example copy(String name, Path folder, Map<String, String> environment)
      throws IOException {
    Files.createDirectories(folder);
    try (Stream<Path> files = Files.list(ALL.resolve(name))) {
      for (Path source : files.filter(Files::isRegularFile).toList()) {
        String text = Files.readString(source);
        for (Map.Entry<String, String> variable : environment.entrySet()) {
          text = text.replace("${" + variable.getKey() + "}", variable.getValue());
        }
        Files.writeString(folder.resolve(source.getFileName().toString()), text);
      }
    }
    return new Example(folder.resolve("paylake.yaml"));
  }

  List<String> lines(String sql) {
    try (var database = Database.openFor(Config.load(file), sql)) {
      return database.lines(sql);
    }
  }

  /** Returns the paid orders as id=amount, then the number of all orders and of rejects. */
  String answer() {
    return lines(
            """
            SELECT string_agg(order_id || '=' || paid_amount::DECIMAL(9,2), ' ' ORDER BY order_id) FILTER (paid_in_time),
              count(*), (SELECT count(*) FROM rejects) FROM orders""")
        .get(0);
  }
}
