package dev.cistern.vector.spi;

import java.util.regex.Pattern;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * What a view of a collection adds to each call.
 *
 * @param namespace the backend's own namespace; null for the default one, and when they are
 *     emulated
 * @param immediate whether a write must be visible to the next read
 * @param use who else relies on the stored fields
 */
public record Scope(@Nullable String namespace, boolean immediate, Use use) {
  /** What the stored fields are for, which matters where a schema fixes names and types. */
  public enum Use {
    /** No framework is known to read them. */
    PRIVATE,
    /** A framework reads them too, so the adapter may not add names or encodings of its own. */
    SHARED,
    /**
     * Like {@link #SHARED}, and users see the metadata from a string of JSON. The other fields are
     * copies to filter on, in whatever type the server has given them.
     */
    COPIES
  }

  /** Makes the scope of fields that no framework reads. */
  public Scope(@Nullable String namespace, boolean immediate) {
    this(namespace, immediate, Use.PRIVATE);
  }

  /**
   * Returns the namespace's name on a backend that restricts such names. One that does not fit, or
   * could be taken for another's, becomes the reserved prefix and the first 32 hex digits of the
   * SHA-256 of its UTF-8. This is a stored format.
   *
   * @param allowed the names that the backend takes
   * @param ofDefault the stored name of the default namespace
   */
  public String storedNamespace(Pattern allowed, String ofDefault) {
    if (namespace == null) {
      return ofDefault;
    }
    boolean kept =
        allowed.matcher(namespace).matches()
            && !namespace.equals(ofDefault)
            && !Reserved.isReserved(namespace);
    return kept
        ? namespace
        : Reserved.PREFIX + ByteString.encodeUtf8(namespace).sha256().substring(0, 16).hex();
  }
}
