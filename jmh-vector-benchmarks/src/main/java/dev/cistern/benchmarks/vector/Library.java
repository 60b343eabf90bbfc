package dev.cistern.benchmarks.vector;

import java.util.Locale;

/** The rows of a comparison: a Java library and its settings. Each {@link Database} has some. */
public enum Library {
  CISTERN,
  CISTERN_WITH_VECTORS,
  /** The client that the database's makers publish. */
  VENDOR,
  LANGCHAIN4J,
  SPRING_AI,
  SPRING_AI_TUNED,
  SPRING_AI_TUNED_URLCONNECTION;

  static Library named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT));
  }

  IllegalArgumentException missingFor(String database) {
    return new IllegalArgumentException(database + " has no client " + this);
  }
}
