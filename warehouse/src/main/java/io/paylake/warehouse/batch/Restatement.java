package io.paylake.warehouse.batch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.paylake.common.Input;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.Settings;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.CommitMark;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * What a finished restate leaves in the properties of {@code corrections}, for the stream, {@code
 * verify} and an undo.
 *
 * @param former the settings before it
 * @param streamAt if it took over the unsealed time, the stream's last commit then, which is empty
 *     before the first
 * @param replaced the inputs whose open records it read again
 */
public record Restatement(
    RunId run, Settings former, @Nullable String streamAt, Set<Input> replaced) {
  /**
   * Holds settings from a run's last commit until {@code seals} and the tables' columns have them.
   */
  public static final String SETTINGS_TO_ADOPT = "paylake.settings-to-adopt";

  private static final String PREFIX = BatchLock.STATE + "restatement.";

  /** Returns those that are not undone, oldest first. */
  public static List<Restatement> in(TypedTable<?> corrections) {
    return PropertyUtil.propertiesWithPrefix(corrections.iceberg().properties(), PREFIX)
        .entrySet()
        .stream()
        .map(
            entry ->
                JsonUtil.parse(entry.getValue(), json -> read(RunId.parse(entry.getKey()), json)))
        .sorted(Comparator.comparingLong(each -> each.run.number()))
        .toList();
  }

  private static Restatement read(RunId run, JsonNode json) {
    return new Restatement(
        run,
        Settings.fromJson(json.get("former")),
        JsonUtil.getStringOrNull("stream-at", json),
        JsonUtil.getStringList("replaced", json).stream()
            .map(Input::ofLabel)
            .collect(Collectors.toSet()));
  }

  /** Returns the stream's last commit, as {@code streamAt} spells it. */
  public static String streamPosition(Warehouse warehouse) {
    return Objects.requireNonNullElse(
        warehouse.progress().refresh().property(CommitMark.PROPERTY), "");
  }

  /** Adds this record, and the settings that hold from now on, to the run's last commit. */
  public void addTo(GuardedCommit last, Settings settings) {
    ObjectNode json = JsonUtil.mapper().createObjectNode().put("stream-at", streamAt);
    json.set("former", former.toJson());
    var inputs = json.putArray("replaced");
    replaced.forEach(input -> inputs.add(input.label()));
    last.set(PREFIX + run, json.toString());
    if (!settings.equals(former)) {
      last.set(SETTINGS_TO_ADOPT, settings.toJson().toString());
    }
  }
}
