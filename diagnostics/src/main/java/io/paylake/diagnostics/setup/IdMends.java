package io.paylake.diagnostics.setup;

import io.paylake.common.expression.RowExpression;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/**
 * The expressions that may make one input spell ids as the other does: without a suffix, a prefix
 * or a fraction.
 */
final class IdMends {
  private static final List<String> SEPARATORS =
      List.of("-", "_", ".", "|", ":", "/", "#", "~", " ");

  private IdMends() {}

  /**
   * Returns those worth trying on a column, which are none if its ids look like the other column's.
   */
  static List<String> towards(SampledColumn target, SampledColumn column) {
    Set<String> known = Set.copyOf(target.values());
    Set<Integer> lengths = target.values().stream().map(String::length).collect(Collectors.toSet());
    String wanted = prefixOf(target.values());
    List<String> odd = column.values().stream().filter(id -> !known.contains(id)).toList();
    String prefix = prefixOf(odd);
    if (odd.stream().allMatch(id -> lengths.contains(id.length()))
        && (odd.isEmpty() || prefix.equals(wanted))
        && inOneCase(target, odd)) {
      return List.of();
    }
    String field = RowExpression.reference(column.name());
    List<String> mends = new ArrayList<>();
    for (String each : SEPARATORS) {
      String separator = RowExpression.literal(each);
      if (odd.stream().anyMatch(id -> id.contains(each))) {
        mends.add("%s.split(%s)[0]".formatted(field, separator));
        mends.add("%s.substring(%1$s.lastIndexOf(%s) + 1)".formatted(field, separator));
        mends.add(
            "%s.contains(%s) ? %1$s.substring(0, %1$s.lastIndexOf(%2$s)) : %1$s"
                .formatted(field, separator));
        mends.add("%s.contains(%s) ? %1$s.split(%2$s)[1] : %1$s".formatted(field, separator));
      }
    }
    String added = wanted.isEmpty() ? "" : RowExpression.literal(wanted) + " + ";
    if (!prefix.equals(wanted)) {
      mends.add(
          prefix.isEmpty()
              ? added + field
              : "%s.startsWith(%s) ? %s%1$s.substring(%d) : %1$s"
                  .formatted(
                      field,
                      RowExpression.literal(prefix),
                      added,
                      prefix.codePointCount(0, prefix.length())));
    }
    mends.add("regex.replace(%s, '^0+', '')".formatted(field));
    mends.add(field + ".upperAscii()");
    mends.add(field + ".lowerAscii()");
    int excess = odd.get(0).length() - target.values().get(0).length();
    if (excess > 0) {
      mends.add(
          "size(%s) > %d ? %1$s.substring(0, size(%1$s) - %d) : %1$s"
              .formatted(field, Collections.max(lengths), excess));
      mends.add(
          "size(%s) > %d ? %1$s.substring(%d) : %1$s"
              .formatted(field, Collections.max(lengths), excess));
    }
    return mends;
  }

  private static boolean inOneCase(SampledColumn target, List<String> odd) {
    Set<String> folded =
        target.values().stream().map(id -> id.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
    return odd.stream().noneMatch(id -> folded.contains(id.toLowerCase(Locale.ROOT)));
  }

  /** Returns what all the ids start with, up to their first digit. */
  private static String prefixOf(List<String> ids) {
    return StringUtils.getCommonPrefix(ids.toArray(String[]::new)).replaceFirst("(?s)\\d.*", "");
  }
}
