package dev.cistern.vector.spi;

/** The stored fields that hold what a backend has no place for. These names are a stored format. */
public final class Reserved {
  /** Starts every reserved name, an adapter's own included. Users can neither set nor see them. */
  public static final String PREFIX = "cistern_";

  /**
   * A string: the user's id, where the stored id differs from it or the record would otherwise pass
   * for a framework's.
   */
  public static final String ID = PREFIX + "id";

  /** A string: the emulated namespace. Records of the default one lack it. */
  public static final String NAMESPACE = PREFIX + "ns";

  /** True wherever {@link #NAMESPACE} is set, since not every backend can filter on absence. */
  public static final String SCOPED = PREFIX + "scoped";

  /** A string: the usual {@link Traits#textField}. */
  public static final String TEXT = PREFIX + "text";

  /** A list of strings: the fields that hold longs, under {@link Traits.Numbers#AS_DOUBLES}. */
  public static final String LONGS = PREFIX + "longs";

  /**
   * A list of strings: the fields that hold whole doubles, under {@link
   * Traits.Numbers#WHOLE_AS_LONGS}.
   */
  public static final String DOUBLES = PREFIX + "doubles";

  /**
   * Starts the name of a string that holds a field's exact value, under {@link
   * Traits.Numbers#BLURRED}.
   */
  public static final String EXACT = PREFIX + "double_";

  /** Starts the name of a long that holds the epoch second of a field's instant. */
  public static final String INSTANT = PREFIX + "instant_";

  private Reserved() {}

  /** Returns whether a field's name is reserved. Case is ignored, as some backends change it. */
  public static boolean isReserved(String field) {
    return field.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }
}
