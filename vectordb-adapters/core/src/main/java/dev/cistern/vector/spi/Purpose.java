package dev.cistern.vector.spi;

/** What a filter is translated for, which decides how much care is worth its cost. */
public enum Purpose {
  /**
   * A search, which has to be quick. If too few results match, the core asks again as for a read.
   */
  SEARCH,
  /** A count or a scan, for which it pays to send requests that narrow the selection. */
  READ,
  /** A delete, or the look at the records before one. A mistake could not be undone. */
  DELETE
}
