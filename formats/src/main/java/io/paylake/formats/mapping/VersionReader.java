package io.paylake.formats.mapping;

import io.paylake.common.FileState;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.RowSink.Change;
import io.paylake.formats.row.Slots;
import org.jspecify.annotations.Nullable;

/** Works out the {@link Version} of the row in the slots. */
final class VersionReader {

  private final Rules rules;
  private final boolean hasVersions;
  private final boolean timeIsLastModified;
  private final @Nullable FileState file;
  private final Version plain;
  private final LogCoordinates log;
  private final TimeParser times;
  private final @Nullable MappedField changed;
  private final @Nullable MappedField created;

  /** Reads rows of a file in some state, or else messages. */
  VersionReader(
      Rules rules, MappingConfig mapping, Slots slots, TimeParser times, @Nullable FileState file) {
    this.rules = rules;
    this.times = times;
    this.file = file;
    hasVersions = mapping.hasVersions();
    timeIsLastModified = mapping.fields().timeIsLastModified();
    plain = file == null ? Version.EVENT : Version.exportedIn(file);
    log = new LogCoordinates(mapping.format(), slots);
    String changedField = mapping.fields().field(timeIsLastModified ? Role.TIME : Role.CHANGED);
    String createdField = mapping.fields().field(Role.CREATED);
    changed = changedField == null ? null : new MappedField(changedField, slots::want);
    created = createdField == null ? null : new MappedField(createdField, slots::want);
  }

  /**
   * Returns the row's version.
   *
   * @param countedBefore for an update with earlier values, whether those made a record too
   * @param timeOfChange whether the time is that of {@link #timeOfChange}
   */
  Version read(
      Change change, boolean countedBefore, long time, boolean timeOfChange, SourcePosition source)
      throws BadRecord {
    if (!hasVersions && change == Change.NONE) {
      return plain;
    }
    Version.Kind kind =
        switch (change) {
          case NONE -> file == null ? Version.Kind.UPDATE : Version.Kind.EXPORT;
          case INSERT -> Version.Kind.INSERT;
          case UPDATE -> countedBefore ? Version.Kind.UPDATE : Version.Kind.TRANSITION;
          case BLIND_UPDATE -> Version.Kind.UPDATE;
          case SNAPSHOT -> Version.Kind.SNAPSHOT;
        };
    long createdAt = created == null ? Times.NONE : times.parse(created.read());
    // None of these shows the moment of success, so its time may be that of any later touch.
    boolean lastStateOnly =
        kind == Version.Kind.SNAPSHOT || kind == Version.Kind.EXPORT || countedBefore;
    long position = log.position();
    return new Version(
        kind,
        changedAt(change, time, source),
        // Without change times, the lines of an export are in no order that means anything.
        position >= 0
            ? position
            : change == Change.NONE && changed == null ? Version.NO_POSITION : source.offset(),
        position < 0 && file != null ? file : FileState.NONE,
        createdAt,
        lastStateOnly
            && (timeIsLastModified || timeOfChange)
            && rules.isLongAfterCreation(createdAt, time));
  }

  /** Returns when a row with no time of its own took its state, or {@link Times#NONE}. */
  long timeOfChange(Change change, SourcePosition source) throws BadRecord {
    long stated = changed == null ? Times.NONE : times.parse(changed.read());
    if (stated != Times.NONE) {
      return stated;
    }
    if (change != Change.NONE && change != Change.SNAPSHOT) {
      return log.committedAt(source);
    }
    return created == null ? Times.NONE : times.parse(created.read());
  }

  private long changedAt(Change change, long time, SourcePosition source) throws BadRecord {
    long stated = changed == null ? Times.NONE : times.parse(changed.read());
    if (stated != Times.NONE) {
      return stated;
    }
    // Many tables leave the column empty until a row is first updated.
    boolean neverUpdated =
        changed != null && (change == Change.INSERT || change == Change.SNAPSHOT);
    return change == Change.NONE || neverUpdated ? time : log.committedAt(source);
  }
}
