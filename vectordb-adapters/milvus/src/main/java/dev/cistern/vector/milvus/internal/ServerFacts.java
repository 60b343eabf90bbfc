package dev.cistern.vector.milvus.internal;

/**
 * What a store has learnt about its server from replies, since the REST API tells neither its
 * version nor its limits.
 */
final class ServerFacts {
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
}
