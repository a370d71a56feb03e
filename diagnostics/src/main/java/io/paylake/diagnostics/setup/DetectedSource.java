package io.paylake.diagnostics.setup;

import io.paylake.common.config.Format;
import io.paylake.formats.SourceRows;
import io.paylake.formats.row.Slots;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source's format, found from its name and contents, and a sample of its rows.
 *
 * @param formatLines the settings that it takes to read the source
 * @param primaryKeys by table, where a change log on Kafka names them
 */
record DetectedSource(
    List<String> formatLines,
    SourceRows rows,
    boolean isChangeLog,
    Map<String, List<String>> primaryKeys) {
  /** Returns the format of a change log whose messages have these fields, if they are one's. */
  @Nullable Format changeLog() {
    List<String> fields = rows.fields();
    if (fields.containsAll(List.of("op", "after"))) {
      return Format.DEBEZIUM_JSON;
    }
    if (fields.containsAll(List.of("isDdl", "type", "data"))) {
      return Format.CANAL_JSON;
    }
    return fields.containsAll(List.of("database", "table", "type", "data"))
        ? Format.MAXWELL_JSON
        : null;
  }

  /** Returns how many of a time, an id and an amount its rows seem to have. */
  long recordLikeness() {
    SampledTable table =
        SampledTable.of(
            rows.fields().stream().filter(field -> !Slots.isMeta(field)).toList(), rows.rows());
    return Stream.<Predicate<SampledColumn>>of(
            SampledColumn::isTime,
            column -> column.isCalled(Names.ID + "|" + Names.ORDER),
            column ->
                column.isCalled(Names.MONEY)
                    && !column.isCalled("count|pages|results")
                    && (rows.rows().size() > 1 || !column.isCalled("^total$")))
        .filter(test -> table.first(test).isPresent())
        .count();
  }

  boolean hasTimes() {
    return SampledTable.of(rows.fields(), rows.rows()).first(SampledColumn::isTime).isPresent();
  }
}
