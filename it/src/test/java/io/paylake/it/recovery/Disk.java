package io.paylake.it.recovery;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/** Does to a pipeline's folder what accidents and operators do. */
record Disk(Path folder) {
  Path checkpoints() {
    return folder.resolve("warehouse/checkpoints");
  }

  void loseCheckpoints() throws IOException {
    FileUtils.deleteDirectory(checkpoints().toFile());
  }

  /** Returns the folder of each complete checkpoint or savepoint. */
  List<Path> saved() throws IOException {
    try (Stream<Path> files = Files.walk(checkpoints())) {
      return files.filter(file -> file.endsWith("_metadata")).map(Path::getParent).toList();
    }
  }

  static void copy(Path from, Path to) throws IOException {
    FileUtils.copy(
        new org.apache.flink.core.fs.Path(from.toUri()),
        new org.apache.flink.core.fs.Path(to.toUri()),
        false);
  }

  String catalogUri() {
    return "jdbc:sqlite:" + folder.resolve("warehouse/catalog.db");
  }

  /** Makes the catalog fail every commit to one table. */
  void blockCommitsTo(String table) throws SQLException {
    execute(
        """
        CREATE TRIGGER blocked BEFORE UPDATE ON iceberg_tables WHEN NEW.table_name = '%s'
        BEGIN SELECT RAISE(ABORT, 'out of order'); END"""
            .formatted(table));
  }

  void unblockCommits() throws SQLException {
    execute("DROP TRIGGER blocked");
  }

  void execute(String sql) throws SQLException {
    try (var connection = DriverManager.getConnection(catalogUri() + "?busy_timeout=60000");
        var statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
