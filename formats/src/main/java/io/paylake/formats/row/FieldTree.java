package io.paylake.formats.row;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Leads a format from the names that it meets in a nested record to the slots that want them. Nodes
 * are made as names are met, so {@code a.b} finds both a nested field and one with a dot in its
 * name.
 */
public final class FieldTree {
  private static final int MOST_REMEMBERED = 2_000;

  /** The node of a field that nobody wants. */
  public static final FieldTree UNWANTED = new FieldTree(List.of(), "", null, false);

  /** Puts the source's fields below {@code from} into a row, with {@code to} as their prefix. */
  public record Mount(String from, Row row, String to) {}

  private final List<Mount> mounts;
  private final String prefix;
  private final @Nullable Value value;
  private final boolean wantsChildren;
  private final Map<String, FieldTree> children = new HashMap<>();
  private @Nullable WrappedValue wrapped;

  private FieldTree(
      List<Mount> mounts, String prefix, @Nullable Value value, boolean wantsChildren) {
    this.mounts = mounts;
    this.prefix = prefix;
    this.value = value;
    this.wantsChildren = wantsChildren;
  }

  public static FieldTree of(Row row) {
    return of(List.of(new Mount("", row, "")));
  }

  /** Returns the root. Of the mounts that want a field, the first gets it. */
  public static FieldTree of(List<Mount> mounts) {
    return new FieldTree(mounts, "", null, true);
  }

  public @Nullable Value value() {
    return value;
  }

  public boolean isWanted() {
    return value != null || wantsChildren;
  }

  public boolean wantsChildren() {
    return wantsChildren;
  }

  /**
   * Returns whether all fields are being gathered, so that a fault in one of them is of no account.
   */
  public boolean isSurvey() {
    return mounts.stream().anyMatch(mount -> mount.row().wantsAll());
  }

  /** A format calls this before it reads the fields of an object here. */
  public void enterObject() {
    if (wrapped != null) {
      wrapped.clear();
    }
  }

  /** A format calls this after it has read an object of so many fields. */
  public void leaveObject(int fields) {
    if (wrapped != null && value != null) {
      wrapped.unwrapInto(value, fields);
    }
  }

  public FieldTree child(String name) {
    if (!isWanted()) {
      return UNWANTED;
    }
    FieldTree child = children.get(name);
    if (child == null) {
      child = resolve(name);
      if (children.size() < MOST_REMEMBERED) {
        children.put(name, child);
      }
    }
    return child;
  }

  private FieldTree resolve(String name) {
    String path = prefix + name;
    Value slot = null;
    boolean below = false;
    for (Mount mount : mounts) {
      if (path.startsWith(mount.from())) {
        String inRow = mount.to() + path.substring(mount.from().length());
        slot = slot == null ? mount.row().find(inRow) : slot;
        below |= mount.row().wantsBelow(inRow);
      } else {
        below |= mount.from().startsWith(path + ".");
      }
    }
    if (value != null && WrappedValue.belongs(name)) {
      wrapped = wrapped == null ? new WrappedValue() : wrapped;
      slot = wrapped.slotOf(name, path, slot);
    }
    return slot == null && !below ? UNWANTED : new FieldTree(mounts, path + ".", slot, below);
  }
}
