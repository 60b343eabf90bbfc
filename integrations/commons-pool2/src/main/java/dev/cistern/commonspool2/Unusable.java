package dev.cistern.commonspool2;

import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Carries the failure of an object's activation or validation through the pool to a borrower. */
final class Unusable extends NoSuchElementException {
  private static final long serialVersionUID = 1;

  /** Without a cause, it says that {@code validateObject} returned false. */
  Unusable(String hook, @Nullable Exception cause) {
    super("Unable to " + hook + " object" + (cause == null ? "" : ": " + cause), cause);
  }
}
