package dev.cistern.vector.chroma.internal;

import java.util.Arrays;

/** One database of one tenant, which is where Chroma keeps collections. */
record Database(String tenant, String name) {
  /** Returns the segments of a path below the database. */
  String[] path(String... below) {
    String[] base = {"api", "v2", "tenants", tenant, "databases", name};
    String[] path = Arrays.copyOf(base, base.length + below.length);
    System.arraycopy(below, 0, path, base.length, below.length);
    return path;
  }
}
