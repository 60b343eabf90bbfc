package dev.cistern.vector.internal.values;

import java.util.AbstractList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The values that a filter lists. A long list is tested against many records, so it is indexed. */
public final class Operands extends AbstractList<Object> {
  private static final int FEW = 8;

  private final List<Object> values;
  // Made on first use, as most filters are only ever sent to a server.
  private volatile @Nullable Set<Object> keys;

  /** Takes a list that nothing changes, of values as metadata has them. */
  public Operands(List<Object> values) {
    this.values = values;
  }

  @Override
  public Object get(int index) {
    return values.get(index);
  }

  @Override
  public int size() {
    return values.size();
  }

  /** Returns whether a stored value is equal to one of these in {@link Matching#order}. */
  public boolean matches(@Nullable Object stored) {
    if (stored == null) {
      return false;
    }
    boolean otherNumber =
        stored instanceof Number && !(stored instanceof Long || stored instanceof Double);
    if (values.size() <= FEW || otherNumber) {
      return values.stream().anyMatch(value -> Matching.order(stored, value) == 0);
    }
    Set<Object> known = keys;
    if (known == null) {
      known = values.stream().map(Operands::key).collect(Collectors.toSet());
      keys = known;
    }
    return known.contains(key(stored));
  }

  /** Numbers compare by value, so a double that a long can hold is known as that long. */
  private static Object key(Object value) {
    return value instanceof Double real && real % 1 == 0 && real >= -0x1p63 && real < 0x1p63
        ? (Object) real.longValue()
        : value;
  }
}
