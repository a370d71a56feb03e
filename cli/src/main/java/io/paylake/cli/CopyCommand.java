package io.paylake.cli;

import io.paylake.common.config.Config;
import io.paylake.common.text.TextTable;
import io.paylake.runtime.Repairs;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "copy",
    description = {
      "Copy the warehouse to that of another configuration, to move it or back it up.",
      "Run again, it copies only what is new."
    })
final class CopyCommand extends RepairCommand {
  @Option(
      names = "--to",
      paramLabel = "FILE",
      required = true,
      description = "The configuration that names the new warehouse and its checkpoints.")
  Path target = Path.of("");

  @Override
  void repair(Repairs repairs, Config config) throws IOException {
    Repairs.Copied copied = repairs.copy(Config.load(target));
    var table = new TextTable("table", "rows");
    copied.rows().forEach((name, rows) -> table.row(name.label(), rows));
    say(table.toString());
    say(
        "The copy is complete. New data files: %,.1f MB."
            .formatted(copied.bytes() / (double) (1 << 20)));
    if (copied.hasSavepoint()) {
      say(
          "It has the stream's savepoint, so \"paylake run -c %s\" goes on where the stream stopped."
              .formatted(target));
    } else if (copied.hasStream()) {
      say(
          "It has no savepoint, since the stream has not stopped cleanly. A stream there would read its open records again, and reconcile"
              + " would remove the copies. To move the stream, stop it and run this again.");
    }
  }
}
