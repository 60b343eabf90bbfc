package dev.cistern.vector.spi;

/** How much of each record a read needs. An adapter may return more. */
public enum Parts {
  /** The id alone. */
  IDS,
  /** The fields and the text. */
  FIELDS,
  /** The fields, the text and the vector. */
  WHOLE,
  /** What an upsert has to keep: the fields, the text and the {@linkplain Row#extras extras}. */
  REPLACED
}
