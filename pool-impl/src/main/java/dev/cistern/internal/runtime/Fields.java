package dev.cistern.internal.runtime;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Finds handles for atomic access to fields. */
public final class Fields {
  private Fields() {}

  /** Returns a handle on a field of the class that the lookup was made in. */
  public static VarHandle handle(MethodHandles.Lookup lookup, String name, Class<?> type) {
    try {
      return lookup.findVarHandle(lookup.lookupClass(), name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }
}
