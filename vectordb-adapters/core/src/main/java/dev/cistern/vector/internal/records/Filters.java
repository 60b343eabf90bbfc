package dev.cistern.vector.internal.records;

import dev.cistern.vector.Filter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Brings filters into the normal form that adapters translate. */
final class Filters {
  private Filters() {}

  /** Returns an equivalent filter in the form that {@link BackendCollection} describes. */
  static Filter normalise(Filter filter) {
    return normalise(filter, false);
  }

  /** Gives each comparison of a normalised filter to a visitor, with whether it is negated. */
  static void forEachComparison(Filter filter, BiConsumer<Filter.Compare, Boolean> visitor) {
    Filter inner = filter instanceof Filter.Not not ? not.operand() : filter;
    boolean negated = filter instanceof Filter.Not;
    if (inner instanceof Filter.Compare compare) {
      visitor.accept(compare, negated);
    } else if (inner instanceof Filter.In in) {
      for (Object value : in.values()) {
        visitor.accept(new Filter.Compare(in.field(), Filter.Operator.EQ, value), negated);
      }
    } else {
      operands(inner).forEach(operand -> forEachComparison(operand, visitor));
    }
  }

  private static Filter normalise(Filter filter, boolean negated) {
    if (filter instanceof Filter.Not not) {
      return normalise(not.operand(), !negated);
    }
    if (filter instanceof Filter.Compare) {
      return negated ? Filter.not(filter) : filter;
    }
    if (filter instanceof Filter.In in) {
      return join(negated, byType(in).map(part -> negated ? Filter.not(part) : part));
    }
    boolean conjunction = (filter instanceof Filter.And) != negated;
    return join(conjunction, operands(filter).stream().map(part -> normalise(part, negated)));
  }

  /** Backends take lists of one type only, and not of booleans. */
  private static Stream<Filter> byType(Filter.In in) {
    Map<Object, List<Object>> groups = new LinkedHashMap<>();
    for (Object value : in.values()) {
      Object group = value instanceof Boolean ? value : value.getClass();
      groups.computeIfAbsent(group, key -> new ArrayList<>()).add(value);
    }
    return groups.values().stream()
        .map(
            values ->
                values.size() == 1
                    ? Filter.eq(in.field(), values.get(0))
                    : Filter.in(in.field(), values));
  }

  private static Filter join(boolean conjunction, Stream<Filter> normalised) {
    Filter decisive = conjunction ? Filter.NONE : Filter.ALL;
    Set<Filter> parts = new LinkedHashSet<>();
    normalised.forEach(
        part -> {
          boolean sameKind = conjunction ? part instanceof Filter.And : part instanceof Filter.Or;
          parts.addAll(sameKind ? operands(part) : List.of(part));
        });
    for (Filter part : parts) {
      if (part.equals(decisive)
          || (part instanceof Filter.Not not && parts.contains(not.operand()))) {
        return decisive;
      }
    }
    if (parts.size() == 1) {
      return parts.iterator().next();
    }
    return conjunction ? Filter.and(parts) : Filter.or(parts);
  }

  private static List<Filter> operands(Filter filter) {
    return filter instanceof Filter.And and ? and.operands() : ((Filter.Or) filter).operands();
  }
}
