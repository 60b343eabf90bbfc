package dev.cistern.vector.internal.records;

import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.Traits;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Something that a framework needs of a record in order to read it. */
enum Rule {
  /** A record without a text is stored with an empty one, and an empty one is shown as none. */
  EMPTY_STANDS_FOR_NO_TEXT,
  NEEDS_TEXT,
  NO_BLANK_TEXT,
  ONLY_STRINGS_AND_NUMBERS,
  /** Also, the string {@code <null>} stands for no value. */
  ONLY_STRINGS,
  ONLY_UUIDS;

  static final String NO_VALUE = "<null>";

  /** Returns what the framework cannot read in a record, if this rule finds anything. */
  Optional<String> breach(String id, Map<String, Object> metadata, @Nullable String text) {
    return switch (this) {
      case EMPTY_STANDS_FOR_NO_TEXT -> Optional.empty();
      case NEEDS_TEXT -> Optional.of("a record without a text").filter(it -> text == null);
      case NO_BLANK_TEXT ->
          Optional.of("a blank text").filter(it -> text != null && text.isBlank());
      case ONLY_STRINGS_AND_NUMBERS ->
          fieldThatIsNot(
              "a string or a number", metadata, it -> it instanceof String || it instanceof Number);
      case ONLY_STRINGS ->
          fieldThatIsNot("a string", metadata, it -> it instanceof String && !it.equals(NO_VALUE));
      case ONLY_UUIDS ->
          Optional.of("an id that is not a UUID").filter(it -> !Traits.isCanonicalUuid(id));
    };
  }

  private static Optional<String> fieldThatIsNot(
      String type, Map<String, Object> metadata, Predicate<Object> fits) {
    for (Map.Entry<String, Object> field : metadata.entrySet()) {
      if (!fits.test(field.getValue())) {
        return Optional.of("field " + Values.quote(field.getKey()) + ", which is not " + type);
      }
    }
    return Optional.empty();
  }
}
