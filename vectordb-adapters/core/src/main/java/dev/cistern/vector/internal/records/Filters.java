package dev.cistern.vector.internal.records;

import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Brings filters into a normal form, and takes that form apart. In it:
 *
 * <ul>
 *   <li>{@link Filter#ALL} and {@link Filter#NONE} appear only as the whole filter.
 *   <li>{@code And} and {@code Or} have two or more operands, none of their own kind.
 *   <li>{@code Not} wraps only a {@code Compare} or an {@code In}.
 *   <li>{@code In} has two or more values of one class, which is not Boolean.
 * </ul>
 */
public final class Filters {
  /** How often "and" and "or" may alternate on the way down. A chain of one kind counts once. */
  static final int MAX_DEPTH = 250;

  /** The most parts of a filter: comparisons, joins and negations. */
  static final int MAX_PARTS = 1_000_000;

  private record Signed(Filter filter, boolean negated) {}

  private int parts;

  private Filters() {}

  /** Returns an equivalent filter in normal form, or refuses one that is past a limit. */
  static Filter normalise(Filter filter) {
    if (isPlainList(filter instanceof Filter.Not not ? not.operand() : filter)) {
      return filter; // making it anew would check each value again
    }
    return new Filters().normalise(new Signed(filter, false), 0);
  }

  /** Returns the comparisons of a filter in normal form, with the names that users give. */
  public static Stream<Comparison> comparisons(Filter normal) {
    return isJoin(normal)
        ? operands(normal).stream().flatMap(Filters::comparisons)
        : Stream.of(comparison(normal));
  }

  static boolean isJoin(Filter filter) {
    return filter instanceof Filter.And || filter instanceof Filter.Or;
  }

  static List<Filter> operands(Filter join) {
    return join instanceof Filter.And and ? and.operands() : ((Filter.Or) join).operands();
  }

  static Comparison comparison(Filter leaf) {
    boolean negated = leaf instanceof Filter.Not;
    Filter inner = leaf instanceof Filter.Not not ? not.operand() : leaf;
    if (inner instanceof Filter.In in) {
      return new Comparison(Field.of(in.field()), Filter.Operator.EQ, in.values(), negated);
    }
    Filter.Compare compare = (Filter.Compare) inner;
    return Comparison.of(compare.field(), compare.operator(), compare.value(), negated);
  }

  /** Walks a chain of one kind with a list of its own, as a loop can make one of any length. */
  private Filter normalise(Signed root, int depth) {
    if (depth > MAX_DEPTH) {
      throw BackendException.invalid(
          "the filter nests \"and\" and \"or\" in each other more than " + MAX_DEPTH + " deep");
    }
    Signed top = withoutNots(root);
    // A lone list of values is an "or" of them, and its negation an "and".
    boolean conjunction = (top.filter() instanceof Filter.And) != top.negated();
    List<Filter> operands = new ArrayList<>();
    Deque<Signed> pending = new ArrayDeque<>(List.of(top));
    while (!pending.isEmpty()) {
      Signed next = withoutNots(pending.pop());
      Filter filter = next.filter();
      if (filter instanceof Filter.Compare) {
        operands.add(next.negated() ? Filter.not(filter) : filter);
      } else if (((filter instanceof Filter.And) != next.negated()) != conjunction) {
        Filter inner = normalise(next, depth + 1);
        boolean sameKind = conjunction ? inner instanceof Filter.And : inner instanceof Filter.Or;
        operands.addAll(sameKind ? operands(inner) : List.of(inner));
      } else if (filter instanceof Filter.In) {
        operands.add(next.negated() ? Filter.not(filter) : filter);
      } else {
        List<Filter> inner = operands(filter);
        for (int i = inner.size() - 1; i >= 0; i--) {
          pending.push(new Signed(inner.get(i), next.negated()));
        }
      }
    }
    return join(conjunction, operands);
  }

  private static boolean isPlainList(Filter filter) {
    if (!(filter instanceof Filter.In in) || in.values().size() < 2) {
      return false;
    }
    Class<?> type = in.values().get(0).getClass();
    for (int i = 1; i < in.values().size(); i++) {
      if (in.values().get(i).getClass() != type) {
        return false;
      }
    }
    return type != Boolean.class;
  }

  private Signed withoutNots(Signed signed) {
    Filter filter = signed.filter();
    boolean negated = signed.negated();
    for (parts++; filter instanceof Filter.Not not; parts++) {
      filter = not.operand();
      negated = !negated;
    }
    if (parts > MAX_PARTS) { // a filter that uses one part twice at each level doubles with each
      throw BackendException.invalid("the filter has more than " + MAX_PARTS + " parts");
    }
    return new Signed(filter, negated);
  }

  private static Filter join(boolean conjunction, List<Filter> operands) {
    Filter decisive = conjunction ? Filter.NONE : Filter.ALL;
    if (operands.contains(decisive) || (operands.size() > 1 && contradict(operands))) {
      return decisive;
    }
    List<Filter> parts = withListsGathered(conjunction, operands);
    if (parts.size() == 1) {
      return parts.get(0);
    }
    return conjunction ? Filter.and(parts) : Filter.or(parts);
  }

  private static boolean contradict(List<Filter> operands) {
    Set<Filter> all = new HashSet<>(operands);
    return operands.stream()
        .anyMatch(part -> part instanceof Filter.Not not && all.contains(not.operand()));
  }

  /**
   * Gathers the equalities of an "or", or the inequalities of an "and", into one list for each
   * field and type. Servers take far longer lists than chains, but only of one type and not of
   * booleans.
   */
  private static List<Filter> withListsGathered(boolean conjunction, List<Filter> operands) {
    Map<Object, List<Object>> gathered = new LinkedHashMap<>();
    for (Filter operand : operands) {
      Comparison leaf = isJoin(operand) ? null : comparison(operand);
      if (leaf == null || leaf.operator() != Filter.Operator.EQ || leaf.negated() != conjunction) {
        gathered.putIfAbsent(operand, List.of());
        continue;
      }
      Object lastType = null;
      List<Object> values = new ArrayList<>();
      for (Object value : leaf.values()) {
        Object type = value instanceof Boolean ? value : value.getClass();
        if (!type.equals(lastType)) {
          lastType = type;
          values =
              gathered.computeIfAbsent(
                  Map.entry(leaf.field().name(), type), key -> new ArrayList<>());
        }
        values.add(value);
      }
    }
    List<Filter> parts = new ArrayList<>(gathered.size());
    gathered.forEach(
        (key, values) -> {
          if (key instanceof Map.Entry<?, ?> group) {
            Filter.In in = new Filter.In((String) group.getKey(), values);
            Filter any = in.values().size() == 1 ? Filter.eq(in.field(), values.get(0)) : in;
            parts.add(conjunction ? Filter.not(any) : any);
          } else {
            parts.add((Filter) key);
          }
        });
    return parts;
  }
}
