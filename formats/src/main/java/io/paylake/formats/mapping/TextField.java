package io.paylake.formats.mapping;

import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.BadRecord.Reason;
import io.paylake.formats.row.Limits;
import io.paylake.formats.row.Value;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes a value as text that the tables can store unchanged. */
final class TextField {
  private static final Pattern ROUNDED = Pattern.compile("\\d([.,]\\d+(E\\+?|e\\+)|E\\+)\\d\\d?");

  /** A data frame writes a column of whole numbers so once it has a gap. */
  private static final Pattern WHOLE = Pattern.compile("\\d+\\.0");

  private TextField() {}

  /**
   * Returns an id as it is spelt, but for the width of its characters and a whole number's {@code
   * .0}. So {@code 007} is not {@code 7}.
   */
  static @Nullable String id(Value value) throws BadRecord {
    String id = read(value, Reason.BAD_ID, true);
    char second = value.length() > 3 ? value.charAt(1) : 0;
    if ((second == '.' || second == ',' || second == 'E') && ROUNDED.matcher(value).matches()) {
      throw BadRecord.of(
          Reason.BAD_ID, value, "has lost digits to rounding. Export it again with ids as text.");
    }
    return id != null
            && value.length() > 2
            && value.charAt(value.length() - 2) == '.'
            && WHOLE.matcher(id).matches()
        ? id.substring(0, id.length() - 2)
        : id;
  }

  static @Nullable String read(Value value, Reason reason) throws BadRecord {
    return read(value, reason, false);
  }

  private static @Nullable String read(Value value, Reason reason, boolean narrow)
      throws BadRecord {
    if (value.isMissing()) {
      return null;
    }
    if (value.kind() == Value.Kind.NESTED) {
      throw BadRecord.of(reason, value, "is not one value. Name a field in it, after a dot.");
    }
    if (value.length() > Limits.TEXT_CHARS) {
      throw BadRecord.of(
          reason, value, "is over the limit of " + Limits.TEXT_CHARS + " characters.");
    }
    boolean unusual = value.mayHaveHighCharacter();
    if (unusual && narrow) {
      value.narrow();
    }
    String text = value.toString();
    // UTF-8 has no spelling for half a pair, so two such ids would be stored as the same.
    if (unusual && !StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
      throw new BadRecord(reason, value.path(), value.path() + " is not valid text.");
    }
    return text;
  }
}
