package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import java.io.IOException;
import java.util.Map;

/**
 * Writes and reads a point's fields. The server may change the last digit of a {@linkplain Decimals
 * long decimal}, so its exact value is kept in a string beside it. This is a stored format.
 */
final class Payloads {
  private Payloads() {}

  static void write(Map<String, Object> fields, JsonOut out) throws IOException {
    out.beginObject();
    for (Map.Entry<String, Object> field : fields.entrySet()) {
      out.name(field.getKey());
      if (field.getValue() instanceof Double number && !Decimals.isShort(number)) {
        writeStandIn(number, out);
        out.field(Decimals.EXACT + field.getKey(), number.toString());
      } else {
        out.value(field.getValue());
      }
    }
    out.endObject();
  }

  static Map<String, Object> read(JsonIn in) throws IOException {
    Map<String, Object> fields = in.nextFields();
    Decimals.restore(fields);
    return fields;
  }

  /** Returns whether a long has this value. The server reads an integer's digits exactly. */
  static boolean isLong(double value) {
    return value == Math.rint(value) && value >= -0x1p63 && value < 0x1p63;
  }

  /** A whole number must stay what it is, for an integer index to find it. */
  private static void writeStandIn(double value, JsonOut out) throws IOException {
    if (isLong(value)) {
      out.value((long) value);
    } else {
      out.value(Decimals.standIn(value));
    }
  }
}
