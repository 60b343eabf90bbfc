package dev.cistern.langchain4j;

import dev.cistern.vector.Filter;
import dev.langchain4j.store.embedding.filter.comparison.IsEqualTo;
import dev.langchain4j.store.embedding.filter.comparison.IsGreaterThan;
import dev.langchain4j.store.embedding.filter.comparison.IsGreaterThanOrEqualTo;
import dev.langchain4j.store.embedding.filter.comparison.IsIn;
import dev.langchain4j.store.embedding.filter.comparison.IsLessThan;
import dev.langchain4j.store.embedding.filter.comparison.IsLessThanOrEqualTo;
import dev.langchain4j.store.embedding.filter.comparison.IsNotEqualTo;
import dev.langchain4j.store.embedding.filter.comparison.IsNotIn;
import dev.langchain4j.store.embedding.filter.logical.And;
import dev.langchain4j.store.embedding.filter.logical.Not;
import dev.langchain4j.store.embedding.filter.logical.Or;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Translates LangChain4j's filters. The two agree on what a missing key matches. */
final class Filters {
  private Filters() {}

  static Filter translate(dev.langchain4j.store.embedding.filter.Filter filter) {
    if (filter instanceof IsEqualTo test) {
      return Filter.eq(test.key(), test.comparisonValue());
    }
    if (filter instanceof IsNotEqualTo test) {
      return Filter.ne(test.key(), test.comparisonValue());
    }
    if (filter instanceof IsGreaterThan test) {
      return Filter.gt(test.key(), test.comparisonValue());
    }
    if (filter instanceof IsGreaterThanOrEqualTo test) {
      return Filter.gte(test.key(), test.comparisonValue());
    }
    if (filter instanceof IsLessThan test) {
      return Filter.lt(test.key(), test.comparisonValue());
    }
    if (filter instanceof IsLessThanOrEqualTo test) {
      return Filter.lte(test.key(), test.comparisonValue());
    }
    if (filter instanceof IsIn test) {
      return Filter.in(test.key(), test.comparisonValues());
    }
    if (filter instanceof IsNotIn test) {
      return Filter.notIn(test.key(), test.comparisonValues());
    }
    if (filter instanceof And) {
      return Filter.and(chain(filter));
    }
    if (filter instanceof Or) {
      return Filter.or(chain(filter));
    }
    if (filter instanceof Not not) {
      return Filter.not(translate(not.expression()));
    }
    throw new UnsupportedOperationException(
        "A vector collection cannot filter by "
            + filter.getClass().getName()
            + "; use equality, ranges, isIn, isNotIn, and, or and not");
  }

  /** Returns the keys that a filter negates, so that it matches a segment for lack of them. */
  static Stream<String> negatedKeys(Filter filter, boolean negated) {
    if (filter instanceof Filter.Not not) {
      return negatedKeys(not.operand(), !negated);
    }
    if (filter instanceof Filter.Compare || filter instanceof Filter.In) {
      String key = filter instanceof Filter.In in ? in.field() : ((Filter.Compare) filter).field();
      return negated ? Stream.of(key) : Stream.empty();
    }
    return (filter instanceof Filter.And and ? and.operands() : ((Filter.Or) filter).operands())
        .stream().flatMap(operand -> negatedKeys(operand, negated));
  }

  /** Returns a filter that any string, number or boolean under a key matches. */
  static Filter hasValue(String key) {
    return Filter.or(
        Filter.gte(key, ""), Filter.gte(key, -Double.MAX_VALUE), Filter.in(key, true, false));
  }

  /** LangChain4j joins two filters at a time, so a loop makes a chain too deep to recurse into. */
  private static List<Filter> chain(dev.langchain4j.store.embedding.filter.Filter root) {
    List<Filter> operands = new ArrayList<>();
    Deque<dev.langchain4j.store.embedding.filter.Filter> pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      var next = pending.pop();
      if (next instanceof And and && root instanceof And) {
        pending.push(and.right());
        pending.push(and.left());
      } else if (next instanceof Or or && root instanceof Or) {
        pending.push(or.right());
        pending.push(or.left());
      } else {
        operands.add(translate(next));
      }
    }
    return operands;
  }
}
