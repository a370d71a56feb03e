package io.paylake.common;

import java.util.Locale;

/**
 * Which state of its row a record shows, and where that stands among the row's other states.
 *
 * @param changedAt when the row took this state, or {@link Times#NONE}
 * @param position its place in the log or the file, or {@link #NO_POSITION}
 * @param file the {@link FileState} that it was read from
 * @param createdAt when a payment's row was created, or {@link Times#NONE}
 * @param estimated whether the payment's time is that of its creation, for want of the true one
 */
public record Version(
    Kind kind, long changedAt, long position, FileState file, long createdAt, boolean estimated) {

  public static final long NO_POSITION = Long.MIN_VALUE;
  public static final Version EVENT = at(Kind.EVENT, Times.NONE);

  /** An update or a snapshot row in format 1, which kept no more than that. */
  public static final Version RESTATED = at(Kind.UPDATE, Times.NONE);

  /** Where a record came from. Of payments made at one moment, the earliest kind here stands. */
  public enum Kind {
    /** A row that a change log saw inserted. */
    INSERT,
    /** An update whose earlier values show that the row did not count until then. */
    TRANSITION,
    /** A plain message. */
    EVENT,
    /** Any other update, or a message with {@code fields.changed}. */
    UPDATE,
    /** A row as it stood when a change log copied the table. */
    SNAPSHOT,
    /** A plain row of a file. */
    EXPORT;

    private final String label = name().toLowerCase(Locale.ROOT);

    public String label() {
      return label;
    }
  }

  /** Returns a version of which only the kind and the time of the change are known. */
  public static Version at(Kind kind, long changedAt) {
    return new Version(kind, changedAt, NO_POSITION, FileState.NONE, Times.NONE, false);
  }

  /** Returns the version of a file's plain rows. */
  public static Version exportedIn(FileState file) {
    return new Version(Kind.EXPORT, Times.NONE, NO_POSITION, file, Times.NONE, false);
  }

  /** Returns whether the row may have been seen before, in an earlier state. */
  public boolean restated() {
    return kind != Kind.INSERT && !isPlain();
  }

  /** Returns whether the record comes from neither a change log nor an input with change times. */
  public boolean isPlain() {
    return kind == Kind.EVENT || (kind == Kind.EXPORT && changedAt == Times.NONE);
  }
}
