package dev.cistern.vector.spi;

/** What a filter is translated for, which decides how much care is worth its cost. */
public enum Purpose {
  /** A search, which is frequent and has to be quick. */
  SEARCH,
  /** A count or a scan. */
  READ,
  /** A delete, or the look at the records before one. A mistake could not be undone. */
  DELETE
}
