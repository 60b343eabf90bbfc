package dev.cistern.vector;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a backend can do, and the differences that the common API cannot hide.
 *
 * @param maxDimension the longest vector
 * @param maxResults the most matches that one search can ask for
 * @param caveats further differences, a sentence each
 */
public record Capabilities(
    Set<Capability> supported, int maxDimension, int maxResults, List<String> caveats) {
  /** Copies the collections. */
  public Capabilities {
    supported = Set.copyOf(supported);
    caveats = List.copyOf(caveats);
  }

  /** Returns whether the backend has this capability. */
  public boolean supports(Capability capability) {
    return supported.contains(capability);
  }

  /** Returns a copy that lacks some capabilities. */
  public Capabilities without(Capability... lacking) {
    Set<Capability> left = new HashSet<>(supported);
    List.of(lacking).forEach(left::remove);
    return new Capabilities(left, maxDimension, maxResults, caveats);
  }
}
