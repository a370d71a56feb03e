package io.paylake.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.PaylakeException;
import io.paylake.shop.LocalBroker;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A {@link LocalBroker} in a process of its own, which ends with this one. */
public final class BrokerProcess implements AutoCloseable {
  private static final String READY = "ready at ";

  private final Path folder;
  private final Jvms jvms;
  private String bootstrapServers = "";
  private @Nullable Process process;

  private BrokerProcess(Path folder, Jvms jvms) {
    this.folder = folder;
    this.jvms = jvms.with("-Xmx1g");
  }

  /** Starts the broker that the folder holds, or a new one, and waits until it serves. */
  public static BrokerProcess start(Path folder, Jvms jvms) throws IOException {
    var broker = new BrokerProcess(folder, jvms);
    broker.restart();
    return broker;
  }

  public String bootstrapServers() {
    return bootstrapServers;
  }

  /** Kills the broker if it runs, starts it again and waits until it serves. */
  public void restart() throws IOException {
    kill();
    Path log = Files.createDirectories(folder).resolve("broker.log");
    process =
        new ProcessBuilder(jvms.bench(BrokerProcess.class, folder.toString()))
            .redirectError(Redirect.appendTo(log.toFile()))
            .start();
    bootstrapServers =
        process
            .inputReader(UTF_8)
            .lines()
            .filter(line -> line.startsWith(READY))
            .findFirst()
            .orElseThrow(
                () -> new PaylakeException("The broker did not start. Its output is in " + log))
            .substring(READY.length());
  }

  /** Sends SIGKILL. */
  public void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  /** Stops the broker cleanly, so that its next start need not recover its logs. */
  @Override
  public void close() throws IOException {
    if (process != null) {
      process.getOutputStream().close();
      process.onExit().join();
    }
  }

  /** Serves until stdin ends. */
  public static void main(String[] args) throws IOException {
    Logger.getLogger("").setLevel(Level.WARNING);
    LocalBroker broker = LocalBroker.start(Path.of(args[0]));
    System.out.println(READY + broker.bootstrapServers());
    System.in.transferTo(OutputStream.nullOutputStream());
    broker.close();
    System.exit(0);
  }
}
