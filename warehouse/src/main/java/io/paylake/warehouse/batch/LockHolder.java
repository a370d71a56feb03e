package io.paylake.warehouse.batch;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Who holds the lock. */
record LockHolder(String host, long pid, String token) {
  private static final Set<String> LIVE_HERE = ConcurrentHashMap.newKeySet();

  /** Returns a new holder in this process, which is alive until {@link #end()}. */
  static LockHolder begin() {
    var holder = new LockHolder(localHost(), ProcessHandle.current().pid(), "" + UUID.randomUUID());
    LIVE_HERE.add(holder.token);
    return holder;
  }

  static LockHolder parse(String text) {
    String[] parts = text.split(" ", 3);
    return new LockHolder(parts[0], Long.parseLong(parts[1]), parts[2]);
  }

  String format() {
    return host + " " + pid + " " + token;
  }

  void end() {
    LIVE_HERE.remove(token);
  }

  /** Returns whether this holder has ended, which can only be known on its own machine. */
  boolean isSeenToHaveEnded() {
    if (!host.equals(localHost())) {
      return false;
    }
    return pid == ProcessHandle.current().pid()
        ? !LIVE_HERE.contains(token)
        : !ProcessHandle.of(pid).map(ProcessHandle::isAlive).orElse(false);
  }

  private static String localHost() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return "unnamed-" + UUID.randomUUID();
    }
  }
}
