package io.paylake.it.recovery;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Stands before a server on loopback, and can withhold its answers while the sockets stay open. */
final class SilentProxy implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicReference<String> trigger = new AtomicReference<>();
  private final int serverPort;
  private volatile boolean silent;

  private interface Work {
    void run() throws IOException;
  }

  SilentProxy(int serverPort) throws IOException {
    this.serverPort = serverPort;
    inBackground(
        () -> {
          while (true) {
            connect(listener.accept());
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  void fallSilent() {
    silent = true;
  }

  void speak() {
    silent = false;
  }

  /** Delivers the next request that holds this text, and never answers on its connection again. */
  void loseTheAnswerTo(String text) {
    trigger.set(text);
  }

  boolean hasLostIt() {
    return trigger.get() == null;
  }

  private void connect(Socket client) throws IOException {
    var server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
    sockets.addAll(List.of(client, server));
    var muted = new AtomicBoolean();
    inBackground(
        () ->
            pump(
                client,
                server,
                request -> {
                  String text = trigger.get();
                  if (text != null && request.contains(text) && trigger.compareAndSet(text, null)) {
                    muted.set(true);
                  }
                  return !silent;
                }));
    inBackground(() -> pump(server, client, answer -> !silent && !muted.get()));
  }

  private static void pump(Socket from, Socket to, Predicate<String> passes) throws IOException {
    byte[] buffer = new byte[1 << 16];
    try (to) {
      for (int count = from.getInputStream().read(buffer);
          count > 0;
          count = from.getInputStream().read(buffer)) {
        if (passes.test(new String(buffer, 0, count, StandardCharsets.ISO_8859_1))) {
          to.getOutputStream().write(buffer, 0, count);
        }
      }
    }
  }

  private static void inBackground(Work work) {
    // The work ends with an exception when its socket is closed, which the task keeps to itself.
    var thread =
        new Thread(
            new FutureTask<>(
                () -> {
                  work.run();
                  return true;
                }));
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
