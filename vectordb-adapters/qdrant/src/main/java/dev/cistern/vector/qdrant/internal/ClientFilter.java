package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.Comparison;
import java.util.List;
import java.util.Map;

/**
 * Tests the points that the server cannot decide on. {@link Filter#matches} alone would not do, as
 * the answer must be the one that the server gives where no index is in its way.
 */
final class ClientFilter {
  private ClientFilter() {}

  /** Returns whether a row's fields match a filter in normal form. */
  static boolean matches(Filter filter, Map<String, Object> fields) {
    if (filter instanceof Filter.And and) {
      return and.operands().stream().allMatch(operand -> matches(operand, fields));
    }
    if (filter instanceof Filter.Or or) {
      return or.operands().stream().anyMatch(operand -> matches(operand, fields));
    }
    Comparison comparison = Comparison.of(filter);
    List<Object> values =
        Payloads.valuesOf(comparison.field(), fields).stream()
            .map(value -> asWritten(value, comparison, fields))
            .toList();
    return filter.matches(Map.of(comparison.field(), values));
  }

  /**
   * A long decimal without an exact copy may have lost its last digit to the server. Whoever wrote
   * it will ask for it by the value that they wrote, so it stands for an operand that the server
   * would have turned into it.
   */
  private static Object asWritten(Object value, Comparison comparison, Map<String, Object> fields) {
    if (value instanceof Double stored) {
      for (Object operand : comparison.values()) {
        if (operand instanceof Number written // a filter holds a whole double as a Long
            && DecimalParser.turns(written.doubleValue(), stored)
            && !Payloads.isExact(comparison.field(), stored, fields)) {
          return written;
        }
      }
    }
    return value;
  }
}
