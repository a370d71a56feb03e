package io.paylake.common;

import java.util.List;
import java.util.StringJoiner;

/** Spells an id of several parts as one text, so that different parts never give the same. */
public final class CompositeId {

  public static final String SEPARATOR = "|";

  private CompositeId() {}

  /** Joins the parts, with a backslash before each bar or backslash in them. One stays as it is. */
  public static String of(List<String> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    var id = new StringJoiner(SEPARATOR);
    parts.forEach(part -> id.add(part.replace("\\", "\\\\").replace(SEPARATOR, "\\" + SEPARATOR)));
    return id.toString();
  }
}
