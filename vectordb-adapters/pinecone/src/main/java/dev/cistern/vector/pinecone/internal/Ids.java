package dev.cistern.vector.pinecone.internal;

import dev.cistern.vector.spi.Traits;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The ids that Pinecone keeps. One with a space or a control character is stored as it is, like
 * another client's, but collections also hold such records under the mapped id. So these ids have
 * two places: a fetch reads both, a delete clears both, and an upsert clears the mapped one.
 */
final class Ids {
  private static final Pattern KEPT = Pattern.compile("[\\x01-\\x7f]{1,512}");
  private static final Pattern NEVER_MAPPED = Pattern.compile("[!-~]+");

  private Ids() {}

  static boolean isKept(String id) {
    return KEPT.matcher(id).matches();
  }

  /** Returns the second place of a stored id, if it has one. */
  static Optional<String> mappedPlace(String id) {
    return NEVER_MAPPED.matcher(id).matches() ? Optional.empty() : Optional.of(Traits.mappedId(id));
  }

  static List<String> mappedPlaces(Stream<String> ids) {
    return ids.flatMap(id -> mappedPlace(id).stream()).toList();
  }

  static List<String> allPlaces(List<String> ids) {
    return Stream.concat(ids.stream(), mappedPlaces(ids.stream()).stream()).toList();
  }
}
