package io.paylake.common.config;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the tables live.
 *
 * @param path the absolute folder of a self-contained warehouse; null when only a catalog is given
 * @param catalog Iceberg catalog properties; empty for the SQLite catalog in {@code path}
 */
public record WarehouseConfig(
    @Nullable String path,
    Passthrough catalog,
    String namespace,
    Partitioning partition,
    boolean successMarkers)
    implements Serializable {

  static final List<String> KEYS =
      List.of("path", "catalog", "namespace", "partition", "success-markers");

  /** How the fact tables are partitioned. */
  public enum Partitioning {
    DAY,
    HOUR
  }

  static WarehouseConfig read(Section root) {
    Section section = root.section("warehouse").allowOnly(KEYS);
    if (!section.has("path") && !section.has("catalog")) {
      throw root.error("warehouse", "is required, as in warehouse: {path: ./warehouse}.");
    }
    if (section.text("path", "").matches("(?s)[A-Za-z][A-Za-z0-9+.-]+:/.*")
        && section.passthrough("catalog").values().isEmpty()) {
      throw section.mustBe("path", "a local folder, unless warehouse.catalog is set too");
    }
    return new WarehouseConfig(
        section.has("path") ? section.resolve(section.text("path")) : null,
        section.passthrough("catalog"),
        section.text("namespace", "paylake"),
        section.choice("partition", Partitioning.DAY),
        section.flag("success-markers", false));
  }
}
