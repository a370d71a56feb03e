package io.paylake.warehouse.stream;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A running stream's sign of life, renewed with each commit. It only spares a healthy stream from
 * being replaced by mistake; what keeps two from both committing is the writer's token.
 *
 * @param lockId identifies the file lock that the stream's process holds
 * @param webAddress the address of Flink's web UI and REST API
 */
public record StreamHeartbeat(String lockId, String webAddress, long expiresAt)
    implements Serializable {
  static final String PROPERTY = "paylake.stream.lease";

  static @Nullable StreamHeartbeat in(Map<String, String> properties) {
    String text = properties.get(PROPERTY);
    if (text == null) {
      return null;
    }
    String[] parts = text.split(" ", 3);
    return new StreamHeartbeat(parts[0], parts[1], Long.parseLong(parts[2]));
  }

  @Override
  public String toString() {
    return lockId + " " + webAddress + " " + expiresAt;
  }
}
