package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Traits;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The ids of points, which are unsigned 64-bit numbers or UUIDs. */
final class PointIds {
  private static final String LARGEST_NUMBER = Long.toUnsignedString(-1L);

  private PointIds() {}

  /** Returns whether Qdrant gives this id back as it is: a plain uint64 or a lower-case UUID. */
  static boolean isKept(String id) {
    return isNumber(id) || Traits.isCanonicalUuid(id);
  }

  /** Writes a stored id. */
  static JsonOut write(String id, JsonOut out) throws IOException {
    return writeText(append(id, new StringBuilder()), out);
  }

  /** Writes an array of stored ids. */
  static JsonOut writeAll(List<String> ids, JsonOut out) throws IOException {
    StringBuilder text = new StringBuilder(ids.size() * (ids.get(0).length() + 3) + 2);
    for (String id : ids) {
      append(id, text.append(text.isEmpty() ? '[' : ','));
    }
    return writeText(text.append(']'), out);
  }

  /** Neither digits nor a UUID need escaping. */
  private static StringBuilder append(String id, StringBuilder text) {
    return id.length() <= LARGEST_NUMBER.length()
        ? text.append(id)
        : text.append('"').append(id).append('"');
  }

  private static JsonOut writeText(StringBuilder json, JsonOut out) throws IOException {
    return out.encoded(json.toString().getBytes(StandardCharsets.ISO_8859_1));
  }

  private static boolean isNumber(String id) {
    int length = id.length();
    if (length == 0 || length > LARGEST_NUMBER.length() || (length > 1 && id.charAt(0) == '0')) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      if (id.charAt(i) < '0' || id.charAt(i) > '9') {
        return false;
      }
    }
    return length < LARGEST_NUMBER.length() || id.compareTo(LARGEST_NUMBER) <= 0;
  }
}
