package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.spi.Traits;
import java.math.BigInteger;
import java.util.List;

/** The ids of points, which are unsigned 64-bit numbers or UUIDs. */
final class PointIds {
  private static final String LARGEST_NUMBER = Long.toUnsignedString(-1L);

  private PointIds() {}

  /** Returns whether Qdrant gives this id back as it is: a plain uint64 or a lower-case UUID. */
  static boolean isKept(String id) {
    return isNumber(id) || Traits.isCanonicalUuid(id);
  }

  /** Returns a stored id as it is written. */
  static Object json(String id) {
    return isNumber(id) ? new BigInteger(id) : id;
  }

  static List<Object> json(List<String> ids) {
    return ids.stream().map(PointIds::json).toList();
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
