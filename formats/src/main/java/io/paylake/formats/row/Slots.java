package io.paylake.formats.row;

/**
 * Everything that is known about the record being read.
 *
 * @param previous for an update in a change log, the row before it
 * @param meta what came with the row: the fields whose names start with a dollar sign
 */
public record Slots(Row current, Row previous, Row meta) {
  public static final String KEY = "$key";
  public static final String TIMESTAMP = "$timestamp";
  public static final String TOPIC = "$topic";
  public static final String ENVELOPE = "$envelope.";

  public Slots() {
    this(new Row(), new Row(), new Row());
  }

  public static boolean isMeta(String path) {
    return path.equals(KEY)
        || path.startsWith(KEY + ".")
        || path.equals(TIMESTAMP)
        || path.equals(TOPIC)
        || path.startsWith(ENVELOPE);
  }

  public Value want(String path) {
    return (isMeta(path) ? meta : current).want(path);
  }

  public Value envelope(String name) {
    return meta.want(ENVELOPE + name);
  }

  /** Clears all but what the message's key, topic and timestamp gave. */
  public void clearRows() {
    current.clear();
    previous.clear();
    for (Value value : meta.values()) {
      if (value.path().startsWith(ENVELOPE)) {
        value.set(Value.Kind.ABSENT);
      }
    }
  }

  /** Fills in the columns that an update left as they were, where the log lists only the rest. */
  public void completePrevious() {
    for (Value value : previous.values()) {
      if (value.kind() == Value.Kind.ABSENT) {
        value.set(current.want(value.path()));
      }
    }
  }

  public Value wantPrevious(String path) {
    return (isMeta(path) ? meta : previous).want(path);
  }
}
