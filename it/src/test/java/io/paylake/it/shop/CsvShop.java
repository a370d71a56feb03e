package io.paylake.it.shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.analytics.query.Database;
import io.paylake.cli.Cli;
import io.paylake.common.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A folder of CSV exports, and a configuration that reads them. */
record CsvShop(Path folder) {

  CsvShop configure(String inputs) throws IOException {
    Files.writeString(
        config(), inputs + "\nwarehouse: {path: warehouse}\ncheckpoints: {interval: 400ms}\n");
    return this;
  }

  Path config() {
    return folder.resolve("paylake.yaml");
  }

  Path write(String name, String header, Stream<String> rows) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.write(folder.resolve(name), Stream.concat(Stream.of(header), rows).toList());
  }

  Cli.Result run(Object... command) {
    return Cli.run(Stream.concat(Stream.of(command), Stream.of("-c", config())).toArray());
  }

  Cli.Result ok(Object... command) {
    Cli.Result result = run(command);
    assertThat(result.status()).as("%s gave %s", Arrays.toString(command), result).isZero();
    return result;
  }

  List<String> lines(String sql) {
    try (var database = Database.openFor(Config.load(config()), sql)) {
      return database.lines(sql);
    }
  }
}
