package io.paylake.warehouse.table;

import static io.paylake.warehouse.table.Columns.FLAG;
import static io.paylake.warehouse.table.Columns.LONG;
import static io.paylake.warehouse.table.Columns.TEXT;
import static io.paylake.warehouse.table.Columns.TIME;
import static java.util.Objects.requireNonNull;

import io.paylake.common.FileState;
import io.paylake.common.Times;
import io.paylake.common.Version;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The columns that keep a record's {@link Version}. For a plain message they are all null. */
public final class VersionColumns {

  private static final List<String> NAMES =
      List.of(
          "restated",
          "version_kind",
          "version_time",
          "version_position",
          "version_file",
          "row_created_at",
          "pay_time_estimated",
          "version_cancelled",
          "failed",
          "failure");

  private static final Map<String, Version.Kind> KINDS =
      Stream.of(Version.Kind.values()).collect(Collectors.toMap(Version.Kind::label, kind -> kind));

  private VersionColumns() {}

  /** Narrows a selection to some columns, the version, and what marks it as cancelled or failed. */
  public static Selection and(Selection times, String... columns) {
    return times.only(Stream.concat(NAMES.stream(), Stream.of(columns)).toArray(String[]::new));
  }

  /** Adds the columns. Only a table that may hold payments has the last two. */
  static Columns addTo(Columns columns, boolean payments) {
    columns
        .required(
            "restated", FLAG, "Whether it may be a later version of a row: an update or a copy.")
        .optional(
            "version_kind",
            TEXT,
            "insert, transition, update, snapshot or export. Null for an event.")
        .optional("version_time", TIME, "When the row took this state, if that is known.")
        .optional("version_position", LONG, "Its place in the change log, the topic or the file.")
        .optional(
            "version_file", LONG, "Stands for the file that it came from, with that content.");
    return !payments
        ? columns
        : columns
            .optional(
                "row_created_at", TIME, "When the payment's row was created, if that is mapped.")
            .optional(
                "pay_time_estimated", FLAG, "True if the payment's time is that of its creation.");
  }

  static void write(Version version, boolean payments, RowOutput out) {
    out.flag(version.restated());
    out.text(version.kind() == Version.Kind.EVENT ? null : version.kind().label());
    out.time(version.changedAt());
    out.number(version.position());
    out.number(version.file().number() == 0 ? Long.MIN_VALUE : version.file().packed());
    if (payments) {
      out.time(version.createdAt());
      out.flag(version.estimated());
    }
  }

  static Version read(boolean payments, RowInput in) {
    boolean restated = in.flag();
    String kind = in.optionalText();
    long changedAt = in.time();
    long position = in.number();
    long file = in.number();
    long createdAt = payments ? in.time() : Times.NONE;
    boolean estimated = payments && in.flag();
    if (kind == null) {
      return restated ? Version.RESTATED : Version.EVENT;
    }
    return new Version(
        requireNonNull(KINDS.get(kind)),
        changedAt,
        position,
        FileState.unpack(file),
        createdAt,
        estimated);
  }

  static Version readKindAndTime(RowInput in) {
    String kind = in.optionalText();
    long changedAt = in.time();
    return kind == null ? Version.EVENT : Version.at(requireNonNull(KINDS.get(kind)), changedAt);
  }
}
