package io.paylake.formats.message;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;

/**
 * What Confluent's serializers put before a record: a zero and the schema's id, or a one and its
 * GUID.
 */
public final class ConfluentFrame {
  /** The Kafka header that holds the frame, where a producer leaves the value bare. */
  public static final String HEADER = "__value_schema_id";

  private static final int WITH_ID = 1 + Integer.BYTES;
  private static final int WITH_GUID = 1 + 2 * Long.BYTES;

  private ConfluentFrame() {}

  /** Returns the frame's length, or zero if the message has none. */
  public static int lengthIn(byte[] message) {
    if (message.length >= WITH_ID && message[0] == 0 && message[1] >= 0) {
      return WITH_ID;
    }
    return message.length >= WITH_GUID && message[0] == 1 ? WITH_GUID : 0;
  }

  /** Returns what follows the frame, or the whole message if it has none. */
  public static byte[] strip(byte[] message) {
    int length = lengthIn(message);
    return length == 0 ? message : Arrays.copyOfRange(message, length, message.length);
  }

  /** Returns where a registry has the schema that a frame names. */
  static String pathOf(byte[] message) {
    ByteBuffer frame = ByteBuffer.wrap(message);
    return frame.get() == 0
        ? "ids/" + frame.getInt()
        : "guids/" + new UUID(frame.getLong(), frame.getLong());
  }
}
