package dev.cistern.vector.milvus.internal;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What a store has learnt about its server from replies, since the REST API tells neither its
 * version nor its limits.
 */
final class ServerFacts {
  private final Set<String> withWrongListsOfMaps = ConcurrentHashMap.newKeySet();
  private volatile int maxSearchVectors = Integer.MAX_VALUE;
  private volatile boolean queriesTakeConsistency;

  int maxSearchVectors() {
    return maxSearchVectors;
  }

  synchronized void limitSearchVectors(int most) {
    maxSearchVectors = Math.min(maxSearchVectors, most);
  }

  /** Returns whether a query is known to follow its {@code consistencyLevel}. */
  boolean queriesTakeConsistency() {
    return queriesTakeConsistency;
  }

  void confirmQueriesTakeConsistency() {
    queriesTakeConsistency = true;
  }

  /** Returns whether every row read from a collection has listed its maps, and nothing else. */
  boolean listsMaps(String collection) {
    return !withWrongListsOfMaps.contains(collection);
  }

  void noteWrongListOfMaps(String collection) {
    withWrongListsOfMaps.add(collection);
  }
}
