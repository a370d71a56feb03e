package io.paylake.formats.row;

import io.paylake.formats.row.Value.Kind;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One value that is written as a small object: MongoDB's {@code {"$date": ...}}, Debezium's {@code
 * {scale, value}}, or one of Protobuf's timestamps, sums of money and wrappers. It gathers the
 * parts of such an object, and then gives the value to the object's own slot.
 */
public final class WrappedValue {
  private static final Set<String> MONGODB_TEXTS = Set.of("$oid", "$uuid");
  private static final Set<String> MONGODB_NUMBERS =
      Set.of("$numberInt", "$numberLong", "$numberDouble", "$numberDecimal");
  private static final Set<String> OTHER_PARTS =
      Set.of("$date", "value", "scale", "seconds", "units", "nanos");

  /** These may stand beside the parts. With any other field, an object is not of a known form. */
  private static final Set<String> COMPANIONS =
      Set.of("currency_code", "currencyCode", "precision");

  private static final int NANO_DIGITS = 9;

  private final Map<String, Value> parts = new HashMap<>();
  private final Value absent = new Value("");

  WrappedValue() {}

  public static boolean isPart(String name) {
    return MONGODB_TEXTS.contains(name)
        || MONGODB_NUMBERS.contains(name)
        || OTHER_PARTS.contains(name);
  }

  static boolean belongs(String name) {
    return isPart(name) || COMPANIONS.contains(name);
  }

  /** Returns a part's slot: the one that a mapping wants, if there is one. */
  Value slotOf(String name, String path, @Nullable Value wanted) {
    return parts.computeIfAbsent(name, unused -> wanted == null ? new Value(path) : wanted);
  }

  void clear() {
    for (Value part : parts.values()) {
      part.set(Kind.ABSENT);
    }
  }

  /** Sets the value of an object with so many fields, if it is of a known form. */
  void unwrapInto(Value whole, int fields) {
    int known = 0;
    for (Value part : parts.values()) {
      known += part.kind() == Kind.ABSENT ? 0 : 1;
    }
    long nanos = signed(part("nanos"), part("nanos").kind() == Kind.ABSENT ? 0 : Long.MIN_VALUE);
    if (known != fields || nanos == Long.MIN_VALUE) {
      return;
    }
    if (fields == 1) {
      parts.forEach((name, part) -> unwrapOnly(name, part, whole));
    }
    long seconds = part("seconds").wholeNumber();
    long units =
        signed(
            part("units"),
            part("units").kind() == Kind.ABSENT
                    && nanos != 0
                    && part("seconds").kind() == Kind.ABSENT
                ? 0
                : Long.MIN_VALUE);
    long scale = signed(part("scale"), Long.MIN_VALUE);
    Value digits = part("value");
    if (seconds >= 0 && seconds < Long.MAX_VALUE / 2000 && nanos >= 0) {
      whole.set(Kind.INSTANT, seconds * 1000 + nanos / 1_000_000);
    } else if (units != Long.MIN_VALUE) {
      whole.setNumber(BigDecimal.valueOf(nanos, NANO_DIGITS).add(BigDecimal.valueOf(units)));
    } else if (scale > -Limits.NUMBER_CHARS
        && scale < Limits.NUMBER_CHARS
        && digits.mayBeBase64()
        && digits.wholeNumber() < 0
        && (digits.charAt(0) != '+' || !digits.toString().matches("\\+\\d+"))) {
      whole.set(digits);
      whole.decodeBase64((int) scale);
    }
  }

  private static void unwrapOnly(String name, Value part, Value whole) {
    if (part.kind() == Kind.ABSENT || part.kind() == Kind.NESTED) {
      return;
    }
    if (name.equals("$date") && part.wholeNumber() >= 0) {
      whole.set(Kind.INSTANT, part.wholeNumber());
    } else if (MONGODB_NUMBERS.contains(name)) {
      whole.set(Kind.NUMBER, part.toString());
    } else if (name.startsWith("$") || name.equals("value")) {
      whole.set(part);
    }
  }

  private Value part(String name) {
    return parts.getOrDefault(name, absent);
  }

  private static long signed(Value part, long otherwise) {
    long number = part.wholeNumber();
    if (number >= 0) {
      return number;
    }
    return part.length() > 1 && part.charAt(0) == '-' && part.toString().matches("-\\d{1,18}")
        ? Long.parseLong(part.toString())
        : otherwise;
  }
}
