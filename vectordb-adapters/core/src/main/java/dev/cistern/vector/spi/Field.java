package dev.cistern.vector.spi;

import org.jspecify.annotations.Nullable;

/**
 * A stored field that a filter names.
 *
 * @param within the top-level field whose map holds it, or null if it is at the top itself
 * @param name matches a key of that very name or, at its dots, nested ones
 */
public record Field(@Nullable String within, String name) {
  /** Returns a field at the top. */
  public static Field of(String name) {
    return new Field(null, name);
  }

  /** Returns the whole name, with a dot after {@link #within}. */
  public String path() {
    return within == null ? name : within + "." + name;
  }

  /** Returns whether it is a top-level key and can be nothing else. */
  public boolean isFlat() {
    return within == null && name.indexOf('.') < 0;
  }
}
