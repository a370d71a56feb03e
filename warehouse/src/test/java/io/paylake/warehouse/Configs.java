package io.paylake.warehouse;

import io.paylake.common.config.Config;
import java.nio.file.Path;
import java.util.Map;

/** Configurations for a warehouse in a test's folder. */
public final class Configs {
  private Configs() {}

  /** Returns the least configuration, with further top-level lines. */
  public static Config in(Path folder, String... lines) {
    return withDimensions(folder, "[]", lines);
  }

  public static Config withDimensions(Path folder, String orderDimensions, String... lines) {
    String yaml =
        """
        orders: {files: orders.csv, dimensions: %s}
        payments: {files: payments.csv}
        warehouse: {path: warehouse}
        """
                .formatted(orderDimensions)
            + String.join("\n", lines);
    return Config.parse(yaml, folder.resolve("paylake.yaml"), Map.of());
  }
}
