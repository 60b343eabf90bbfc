package dev.cistern.vector.internal.values;

import com.google.gson.JsonPrimitive;
import dev.cistern.vector.InvalidInputException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks the ids, text and vectors that users give. */
public final class Values {
  private static final int QUOTED_LENGTH = 100;

  private Values() {}

  /** Returns the failure for a value that is refused outside any call. */
  public static InvalidInputException invalid(String message) {
    return new InvalidInputException(message, null, null);
  }

  /** Returns a user's string as it should appear in a message: quoted, on one line and short. */
  public static String quote(String text) {
    boolean cut = text.length() > QUOTED_LENGTH;
    return new JsonPrimitive(cut ? text.substring(0, QUOTED_LENGTH) + "..." : text).toString();
  }

  /** Returns a valid id. */
  public static String id(@Nullable String id) {
    if (id == null || id.isEmpty()) {
      throw invalid("An id must not be " + (id == null ? "null" : "empty"));
    }
    return text(id, () -> "The id " + quote(id));
  }

  /**
   * Returns a string that UTF-8 can carry. Encoding would turn half a pair into a question mark.
   */
  public static String text(String text, Supplier<String> owner) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        if (Character.isBmpCodePoint(text.codePointAt(i))) {
          throw invalid(owner.get() + " has half of a surrogate pair at index " + i);
        }
        i++;
      }
    }
    return text;
  }

  /** Returns a copy of a valid vector. */
  public static float[] vector(float @Nullable [] vector, Supplier<String> owner) {
    if (vector == null) {
      throw invalid(owner.get() + " has a null vector");
    }
    float[] copy = vector.clone();
    for (int i = 0; i < copy.length; i++) {
      if (!Float.isFinite(copy[i])) {
        throw invalid(owner.get() + " has " + copy[i] + " at index " + i + " of its vector");
      }
    }
    return copy;
  }
}
