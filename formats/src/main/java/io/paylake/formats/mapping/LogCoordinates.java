package io.paylake.formats.mapping;

import io.paylake.common.SourcePosition;
import io.paylake.common.config.Format;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.Value;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** When a change was committed and where it stands in the database's log, as its envelope says. */
public final class LogCoordinates {

  private final Value commitTime;
  private final long millisPerUnit;

  /** PostgreSQL's and Oracle's positions, of which a message has at most one. */
  private final Value lsn;

  private final Value scn;

  /** MongoDB's, which counts within a second. */
  private final Value ordinal;

  private final Value binlog;
  private final Value binlogOffset;

  public LogCoordinates(@Nullable Format format, Slots slots) {
    boolean debezium = format == Format.DEBEZIUM_JSON || format == Format.DEBEZIUM_AVRO;
    Function<String, Value> source =
        name -> debezium ? slots.envelope("source." + name) : new Value(name);
    if (format == Format.CANAL_JSON || format == Format.MAXWELL_JSON) {
      commitTime = slots.envelope(format == Format.CANAL_JSON ? "es" : "ts");
    } else {
      commitTime = source.apply("ts_ms");
    }
    millisPerUnit = format == Format.MAXWELL_JSON ? 1000 : 1;
    lsn = source.apply("lsn");
    scn = source.apply("scn");
    ordinal = source.apply("ord");
    binlog = source.apply("file");
    binlogOffset = source.apply("pos");
  }

  /** Returns the time of the commit, or else that of the Kafka message. */
  public long committedAt(SourcePosition message) {
    long units = commitTime.wholeNumber();
    return units > 0 ? units * millisPerUnit : message.sourceTime();
  }

  /** Returns the position in the log, or a negative number if the envelope has none. */
  long position() {
    long offset = binlogOffset.wholeNumber();
    if (offset < 0) {
      return Math.max(ordinal.wholeNumber(), Math.max(lsn.wholeNumber(), scn.wholeNumber()));
    }
    String name = binlog.toString();
    var number = new Value("");
    number.set(Value.Kind.TEXT, name.substring(name.lastIndexOf('.') + 1));
    return (Math.max(0, number.wholeNumber()) << Integer.SIZE) + offset;
  }
}
