package dev.cistern.vector;

/** Something that not every backend can do. An adapter names each one that it has. */
public enum Capability {
  /** Collections made by this library can be divided into namespaces. */
  NAMESPACES,
  /** A write is visible to the next read. */
  READ_YOUR_WRITES,
  /** Counts do not lag behind what can be read. */
  EXACT_COUNTS,
  /** A count can take a filter. */
  FILTERED_COUNT,
  /** A scan can take a filter. */
  FILTERED_SCAN,
  /** Vectors of a cosine collection come back as written, not normalised. */
  UNNORMALISED_VECTORS,
  /** Metadata and filters can hold longs beyond 2^53 in size. */
  FULL_RANGE_LONGS,
  /** One field can hold a string in one record and, say, a number in another. */
  MIXED_FIELD_TYPES,
  /** Field names can hold spaces, dots, quotes and letters of any script and case. */
  ANY_FIELD_NAME,
  /** Metadata can hold an empty list. */
  EMPTY_LISTS,
  /** A filter on a field that holds a list matches when an element does. */
  LIST_FILTERS,
  /** {@code gt}, {@code gte}, {@code lt} and {@code lte} can take strings. */
  STRING_RANGES,
  /** {@code not} can be applied to {@code gt}, {@code gte}, {@code lt} and {@code lte}. */
  NEGATED_RANGES,
  /** Metadata can hold maps, in which filters reach a field by a name with dots. */
  NESTED_METADATA,
  /** Metadata can hold a list of longs, of doubles or of booleans. */
  NUMBER_AND_BOOLEAN_LISTS,
  /** A list can hold values of several types, and other lists and maps. */
  MIXED_LISTS,
  /** Metadata of a collection made by this library can hold instants, though not in lists. */
  INSTANTS
}
