package dev.cistern.vector;

import java.util.Optional;

/**
 * Where a collection made by another client keeps things. Whatever is not named is discovered.
 *
 * @param vector the vector field, needed only when there are several
 * @param text the field that holds each record's text
 * @param metadata the field whose map holds the metadata, where that is not at the top
 * @param id the field that holds a copy of each record's id
 * @param framework the library whose layout the collection has
 */
public record FieldNames(
    Optional<String> vector,
    Optional<String> text,
    Optional<String> metadata,
    Optional<String> id,
    Optional<Framework> framework) {
  /** Discovers everything. */
  public static final FieldNames DEFAULT = new FieldNames(Optional.empty(), Optional.empty());

  /** Names at most the vector and the text. */
  public FieldNames(Optional<String> vector, Optional<String> text) {
    this(vector, text, Optional.empty(), Optional.empty(), Optional.empty());
  }

  /** Returns the names that a framework uses by default. */
  public static FieldNames of(Framework framework) {
    return new FieldNames(
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.of(framework));
  }

  /** Returns a copy that names the vector field. */
  public FieldNames withVector(String field) {
    return new FieldNames(Optional.of(field), text, metadata, id, framework);
  }

  /** Returns a copy that names the text field. */
  public FieldNames withText(String field) {
    return new FieldNames(vector, Optional.of(field), metadata, id, framework);
  }

  /** Returns a copy that names the field whose map holds the metadata. */
  public FieldNames withMetadata(String field) {
    return new FieldNames(vector, text, Optional.of(field), id, framework);
  }

  /** Returns a copy that names the field in which each record repeats its id. */
  public FieldNames withId(String field) {
    return new FieldNames(vector, text, metadata, Optional.of(field), framework);
  }
}
