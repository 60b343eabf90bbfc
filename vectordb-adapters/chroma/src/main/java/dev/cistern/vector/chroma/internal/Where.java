package dev.cistern.vector.chroma.internal;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Filter.Operator;
import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A filter as Chroma's {@code where} clause.
 *
 * <p>Chroma cannot test for a missing field, order strings or be trusted with long decimals. For a
 * filter that needs those the clause matches too much, is not {@linkplain #isExact exact}, and each
 * row must pass {@link #accepts} as well.
 */
final class Where {
  private static final Map<String, ?> ANYTHING = Map.of("$and", List.of());

  // The server makes one SQLite statement of a clause. That may have 32,766 variables, of which
  // ids need some, and a depth of 1,000, to which each operand of $and or $or adds one.
  private static final int MAX_VARIABLES = 24_000;
  private static final int VARIABLES_PER_COMPARISON = 4;
  private static final int MAX_OPERANDS = 16;
  private static final int MAX_NESTING = 16;

  private final Filter filter;
  private final Map<String, ?> clause;
  private boolean exact = true;
  private int variables;

  /** Translates a filter in normal form. */
  Where(Filter filter) {
    this.filter = filter;
    this.clause = translate(filter, 0);
  }

  boolean isExact() {
    return exact;
  }

  /** Returns whether a row matches the filter. */
  boolean accepts(Row row) {
    return filter.matches(row.fields());
  }

  /** Writes the member, unless it matches everything: any clause makes a search much slower. */
  void writeTo(JsonOut out) throws IOException {
    if (!clause.equals(ANYTHING)) {
      writeEvenIfEmpty(out);
    }
  }

  /** Writes the member. In a delete, an empty clause stands for every record. */
  void writeEvenIfEmpty(JsonOut out) throws IOException {
    out.field("where", clause);
  }

  private Map<String, ?> translate(Filter part, int nesting) {
    if (nesting > MAX_NESTING) {
      return leftToClient();
    }
    if (part instanceof Filter.And and) {
      return all(
          and.operands().stream()
              .<Map<String, ?>>map(each -> translate(each, nesting + 1))
              .toList());
    }
    if (part instanceof Filter.Or or) {
      return any(
          or.operands().stream()
              .<Map<String, ?>>map(each -> translate(each, nesting + 1))
              .toList());
    }
    int before = variables;
    Map<String, ?> leaf =
        part instanceof Filter.Not not ? leaf(not.operand(), true) : leaf(part, false);
    if (variables > MAX_VARIABLES) {
      variables = before;
      return leftToClient();
    }
    return leaf;
  }

  private Map<String, ?> leaf(Filter part, boolean negated) {
    if (part instanceof Filter.In in) {
      Layout.checkName(in.field());
      return in(in.field(), in.values(), negated);
    }
    Filter.Compare compare = (Filter.Compare) part;
    Layout.checkName(compare.field());
    return compare(compare, negated);
  }

  private Map<String, ?> in(String field, List<Object> values, boolean negated) {
    List<Map<String, ?>> parts = new ArrayList<>();
    List<Object> listed = new ArrayList<>();
    for (Object value : values) {
      if (value instanceof String) {
        listed.add(value);
        parts.add(element(field, value, negated));
      } else if (value instanceof Long whole && Decimals.isShort(whole)) {
        listed.add(value);
      } else {
        parts.add(compare(new Filter.Compare(field, Operator.EQ, value), negated));
      }
    }
    if (!listed.isEmpty()) {
      variables += 2 * listed.size();
      parts.add(test(field, negated ? "$nin" : "$in", listed));
    }
    return negated ? all(parts) : any(parts);
  }

  private Map<String, ?> compare(Filter.Compare compare, boolean negated) {
    String field = compare.field();
    Object value = compare.value();
    if (compare.operator() != Operator.EQ && (negated || value instanceof String)) {
      return leftToClient();
    }
    if (value instanceof Number number && !Decimals.isShort(number)) {
      return negated ? leftToClient() : around(field, compare.operator(), number.doubleValue());
    }
    String operator = negated ? "$ne" : "$" + compare.operator().name().toLowerCase(Locale.ROOT);
    Map<String, ?> plain = test(field, operator, value);
    if (value instanceof String && !Reserved.isReserved(field)) {
      List<Map<String, ?>> parts = List.of(plain, element(field, value, negated));
      return negated ? all(parts) : any(parts);
    }
    if (value instanceof Double fraction) {
      // Against stored integers Chroma drops the operand's fraction, which misjudges just one.
      long whole = fraction.longValue();
      boolean matches = compare.matches(Map.of(field, whole)) != negated;
      boolean wouldMatch = List.of("$eq", "$gte", "$lte").contains(operator);
      if (matches != wouldMatch) {
        return matches
            ? any(List.of(plain, test(field, "$eq", whole)))
            : all(List.of(plain, test(field, "$ne", whole)));
      }
    }
    return plain;
  }

  /** Returns a range a little wider than the comparison, to be narrowed by the client. */
  private Map<String, ?> around(String field, Operator operator, double value) {
    exact = false;
    double low = value - Decimals.margin(value);
    double high = value + Decimals.margin(value);
    List<Map<String, ?>> bounds = new ArrayList<>();
    if (operator != Operator.LT && operator != Operator.LTE && Double.isFinite(low)) {
      bounds.add(test(field, "$gte", low));
    }
    if (operator != Operator.GT && operator != Operator.GTE && Double.isFinite(high)) {
      bounds.add(test(field, "$lte", high));
    }
    return all(bounds);
  }

  /** Chroma's equality passes over lists, whose elements have an operator of their own. */
  private Map<String, ?> element(String field, Object value, boolean negated) {
    return test(field, negated ? "$not_contains" : "$contains", value);
  }

  private Map<String, ?> test(String field, String operator, Object operand) {
    variables += VARIABLES_PER_COMPARISON;
    return Map.of(field, Map.of(operator, operand));
  }

  private Map<String, ?> leftToClient() {
    exact = false;
    return ANYTHING;
  }

  private static Map<String, ?> all(List<Map<String, ?>> parts) {
    return join("$and", parts.stream().filter(part -> !part.equals(ANYTHING)).toList());
  }

  private static Map<String, ?> any(List<Map<String, ?>> parts) {
    return parts.contains(ANYTHING) ? ANYTHING : join("$or", parts);
  }

  private static Map<String, ?> join(String operator, List<Map<String, ?>> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    if (parts.size() <= MAX_OPERANDS) {
      return Map.of(operator, parts);
    }
    List<Map<String, ?>> groups = new ArrayList<>();
    for (int from = 0; from < parts.size(); from += MAX_OPERANDS) {
      groups.add(join(operator, parts.subList(from, Math.min(from + MAX_OPERANDS, parts.size()))));
    }
    return join(operator, groups);
  }
}
