package dev.cistern.vector.weaviate.internal;

import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Comparison;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a filter is run. Weaviate compares text by its tokens, so that {@code team} equals {@code
 * Team_blue}. Where that could happen the server only narrows the candidates, and the client
 * decides.
 *
 * @param where matches at least what the filter does
 * @param exact whether it matches nothing else
 * @param knowsFields whether the schema has every field that the filter names
 */
record Plan(Where where, boolean exact, boolean knowsFields) {
  private static final Plan UNNARROWED = new Plan(Where.ALL, false, true);
  private static final long MAX_EXACT_LONG = 1L << 53;

  /**
   * Plans a filter in normal form.
   *
   * @param useTokens false once the server has refused a value for being all stop words
   */
  static Plan of(Filter filter, ClassSchema schema, boolean useTokens) {
    if (filter instanceof Filter.And || filter instanceof Filter.Or) {
      List<Filter> operands =
          filter instanceof Filter.And and ? and.operands() : ((Filter.Or) filter).operands();
      List<Plan> parts = operands.stream().map(part -> of(part, schema, useTokens)).toList();
      var wheres = parts.stream().map(Plan::where);
      return new Plan(
          filter instanceof Filter.And ? Where.all(wheres) : Where.any(wheres),
          parts.stream().allMatch(Plan::exact),
          parts.stream().allMatch(Plan::knowsFields));
    }
    Comparison comparison = Comparison.of(filter);
    Property property = schema.byKey().get(comparison.field());
    // Weaviate calls it an error to name a property that the class lacks.
    Plan holds =
        property == null
            ? new Plan(Where.NONE, true, false)
            : holds(property, comparison, useTokens);
    if (!comparison.negated()) {
      return holds;
    }
    return holds.exact()
        ? new Plan(Where.not(holds.where()), true, holds.knowsFields())
        : UNNARROWED;
  }

  /**
   * Returns the condition for a count or a delete. After a restart the server takes the complement
   * within all objects that there ever were, and a deleted one looks like one without properties.
   */
  Where amongExisting(Filter filter) {
    return !where.equals(Where.ALL) && filter.matches(Map.of())
        ? Where.all(Stream.of(where, Where.EXISTING))
        : where;
  }

  private static Plan holds(Property property, Comparison given, boolean useTokens) {
    if (!property.isReadable() || (property.isList() && !property.holdsStrings())) {
      throw BackendException.unsupported(
          "field \""
              + given.field()
              + "\" is of type "
              + property.dataType()
              + ", and has no filters");
    }
    String type = property.elementType();
    Optional<Comparison> fitted = type.equals("int") ? given.onIntegers() : Optional.of(given);
    List<Object> values =
        fitted.map(Comparison::values).orElse(List.of()).stream()
            .filter(property::holdsElement)
            .map(property::toStored)
            .toList();
    if (values.isEmpty()) {
      return new Plan(Where.NONE, true, true);
    }
    boolean byTokens = type.equals("text") && !property.exact();
    if (!property.filterable()
        || (byTokens && !useTokens)
        || values.stream().anyMatch(Plan::isBeyondTheIndex)) {
      return UNNARROWED;
    }
    Where.Operator operator = operator(fitted.orElseThrow().operator());
    // ContainsAny silently leaves out a value that is all stop words, where Equal fails.
    Where test =
        values.size() == 1 || byTokens
            ? Where.any(
                values.stream().map(one -> new Where.Test(property.name(), type, operator, one)))
            : new Where.Test(property.name(), type, Where.Operator.CONTAINS_ANY, values);
    // Dates are compared as instants, whatever their offsets.
    return new Plan(test, !byTokens && !type.equals("date"), true);
  }

  private static boolean isBeyondTheIndex(Object value) {
    return (value instanceof String text && text.isBlank())
        || (value instanceof Long number && (number > MAX_EXACT_LONG || number < -MAX_EXACT_LONG));
  }

  private static Where.Operator operator(Filter.Operator operator) {
    return switch (operator) {
      case EQ -> Where.Operator.EQUAL;
      case GT -> Where.Operator.GREATER;
      case GTE -> Where.Operator.GREATER_OR_EQUAL;
      case LT -> Where.Operator.LESS;
      case LTE -> Where.Operator.LESS_OR_EQUAL;
    };
  }
}
