package io.paylake.warehouse.stream;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.paylake.common.Dimensions;
import io.paylake.common.Input;
import io.paylake.common.answer.MinuteMetrics.Group;
import io.paylake.warehouse.erasure.ErasedUsers;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * What the stream knows at a checkpoint, and the tables do not show yet: the records that the join
 * holds, judged as if nothing more arrived, and the open incidents.
 *
 * @param orders each with the number that are paid so far
 * @param attempts each with the number that succeeded
 * @param sampled whether the counts are scaled up from some of the order ids
 * @param incidents a sentence for each
 */
public record OpenFigures(
    List<Row> orders, List<Row> attempts, boolean sampled, List<String> incidents) {
  public static final OpenFigures NONE = new OpenFigures(List.of(), List.of(), false, List.of());

  /** The records of one minute, currency and combination of dimension values. */
  public record Row(
      long minute,
      @Nullable String currency,
      List<@Nullable String> dimensions,
      long records,
      long successes) {}

  /** Adds up records by their group. */
  public static final class Counter {
    private final Map<Group, long[]> counts = new HashMap<>();

    public void add(Group group, long records, long successes) {
      long[] sums = counts.computeIfAbsent(group, unused -> new long[2]);
      sums[0] += records;
      sums[1] += successes;
    }

    public List<Row> rows() {
      List<Row> rows = new ArrayList<>(counts.size());
      counts.forEach(
          (group, sums) -> {
            List<@Nullable String> values = new ArrayList<>();
            for (int index = 0; index < group.dimensions().size(); index++) {
              values.add(group.dimensions().get(index));
            }
            rows.add(new Row(group.minute(), group.currency(), values, sums[0], sums[1]));
          });
      return rows;
    }
  }

  public static OpenFigures ofIncidents(List<String> incidents) {
    return new OpenFigures(List.of(), List.of(), false, incidents);
  }

  /** Adds up the parts that subtasks have reported, without the ids of erased users. */
  public static OpenFigures sum(List<OpenFigures> parts, ErasedUsers erased) {
    return new OpenFigures(
        sum(parts.stream().flatMap(part -> part.orders.stream()), Input.ORDERS, erased),
        sum(parts.stream().flatMap(part -> part.attempts.stream()), Input.PAYMENTS, erased),
        parts.stream().anyMatch(OpenFigures::sampled),
        parts.stream().flatMap(part -> part.incidents.stream()).toList());
  }

  private static List<Row> sum(Stream<Row> rows, Input input, ErasedUsers erased) {
    var counter = new Counter();
    rows.forEach(
        row -> {
          var values = Dimensions.of(row.dimensions.toArray(new String[0]));
          var group = new Group(row.minute, row.currency, erased.hide(input, values));
          counter.add(group, row.records, row.successes);
        });
    return counter.rows();
  }

  public String toJson() {
    return JsonUtil.mapper().valueToTree(this).toString();
  }

  public static OpenFigures fromJson(String json) {
    try {
      return JsonUtil.mapper().readValue(json, OpenFigures.class);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
