package dev.cistern.vector.spi;

import dev.cistern.vector.FieldNames;
import java.util.Collection;
import java.util.List;

/** Checks of vectors that several backends need. */
public final class Vectors {
  /** Stands for the name of a vector that has none. */
  public static final String UNNAMED = "";

  private Vectors() {}

  /** Returns the one of a collection's vectors that the user means, or refuses to guess. */
  public static String choose(Collection<String> names, FieldNames fields) {
    if (names.isEmpty()) {
      throw BackendException.unsupported("it has no dense vectors of floats");
    }
    String chosen = fields.vector().orElse(names.size() == 1 ? names.iterator().next() : UNNAMED);
    if (!names.contains(chosen)) {
      List<String> named = names.stream().filter(name -> !name.equals(UNNAMED)).toList();
      throw BackendException.invalid(
          named.isEmpty()
              ? "its one vector has no name, so FieldNames must not give one"
              : "choose the vector with FieldNames.withVector, from " + named);
    }
    return chosen;
  }

  /** Returns whether every component is zero. */
  public static boolean isZero(float[] vector) {
    for (float component : vector) {
      if (component != 0) {
        return false;
      }
    }
    return true;
  }
}
