package dev.cistern.vector.weaviate.internal;

import com.google.gson.JsonPrimitive;
import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.FilterTranslator;
import dev.cistern.vector.spi.Selection;
import dev.cistern.vector.weaviate.internal.Where.Operator;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Translates comparisons. The server decides those on numbers, booleans and UUIDs, and on the
 * strings and instants of this library's own classes. It only narrows the candidates for other
 * text, which it compares by tokens, so that {@code team} equals {@code Team_blue}.
 *
 * @param copies whether users see the values from elsewhere, perhaps in other spellings
 */
record WeaviateFilters(PropertySet properties, boolean copies, boolean toDelete)
    implements FilterTranslator<Where> {
  static final String USE_AN_INSTANT =
      "give an Instant in place of a string, such as OffsetDateTime.parse(text).toInstant()";

  private static final long MAX_EXACT_LONG = 1L << 53;

  @Override
  public Where everything() {
    return Where.ALL;
  }

  @Override
  public Where nothing() {
    return Where.NONE;
  }

  @Override
  public Where and(List<Where> clauses) {
    return Where.all(clauses);
  }

  @Override
  public Where or(List<Where> clauses) {
    return Where.any(clauses);
  }

  @Override
  public Optional<Where> complement(Where clause) {
    return Optional.of(Where.not(clause));
  }

  @Override
  public Selection<Where> equality(Comparison comparison) {
    Selection<Where> plain = plain(comparison);
    // A test of words must stay out of negations, where loosening it would lose records.
    Selection<Where> selection =
        comparison.negated() && !plain.isExact() ? unknown() : negatedIf(comparison, plain);
    return toDelete && mayTakeTooMuch(comparison) ? atMost(selection.possible()) : selection;
  }

  /**
   * Another client does not fence strings, so the index takes its "acme " for "acme". It may also
   * write a date that the index misplaces.
   */
  private static boolean mayTakeTooMuch(Comparison comparison) {
    return comparison.values().stream()
        .anyMatch(
            value ->
                value instanceof Instant
                    || (value instanceof String text
                        && (!comparison.negated() || Property.needsFence(text))));
  }

  @Override
  public Selection<Where> range(Comparison comparison) {
    return equality(comparison);
  }

  @Override
  public Where presence(Field field) {
    return knows(field) ? Where.ALL : Where.NONE;
  }

  /** Returns whether any property could hold a field. */
  boolean knows(Field field) {
    return isOutOfReach(field) || property(field) != null;
  }

  private @Nullable Property property(Field field) {
    return field.within() == null ? properties.find(field.name()) : null;
  }

  /**
   * The server cannot filter inside objects, and keeps the copy of {@code Year} as {@code year}.
   */
  private boolean isOutOfReach(Field field) {
    String path = field.path();
    for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
      Property outer = properties.find(path.substring(0, dot));
      if (outer != null && (outer.is("object") || (copies && !outer.isShown()))) {
        return true;
      }
    }
    return copies && Character.isUpperCase(path.charAt(0));
  }

  private Selection<Where> plain(Comparison given) {
    Property property = property(given.field());
    if (isOutOfReach(given.field())) {
      return unknown();
    }
    if (property == null) { // the server calls it an error to name one that the class lacks
      return Selection.exactly(Where.NONE);
    }
    refuseIfMisleading(property, given);
    if (given.value() instanceof String && given.operator() != Filter.Operator.EQ) {
      return unknown(); // the index orders tokens, and fenced strings by their fence
    }
    Comparison fitted = property.is("int") ? given.onIntegers().orElse(given) : given;
    List<Object> values =
        fitted.values().stream().filter(it -> property.takes(it, copies)).toList();
    if (values.isEmpty()) {
      return Selection.exactly(Where.NONE);
    }
    boolean loose = (property.is("text") || property.is("date")) && !property.exact();
    // Another client's date may lie outside the years that the index keeps in order.
    if (!property.filterable()
        || (loose && fitted.operator() != Filter.Operator.EQ)
        || values.stream().anyMatch(value -> isBeyondTheIndex(property, value))) {
      return unknown();
    }
    Where test = test(property, fitted.operator(), values, loose && property.is("text"));
    return loose || copies ? atMost(test) : Selection.exactly(test);
  }

  /** Such a comparison would match nothing, and its negation everything. */
  private void refuseIfMisleading(Property property, Comparison comparison) {
    boolean spelt =
        property.is("date") && !property.exact() && comparison.value() instanceof String;
    if (!copies && (spelt || !property.isShown())) {
      throw BackendException.unsupported(
          "field "
              + new JsonPrimitive(comparison.field().name())
              + " is of type "
              + property.dataType()
              + (spelt ? "; " + USE_AN_INSTANT : ", and has no filters"));
    }
  }

  private static Where test(
      Property property, Filter.Operator operator, List<Object> values, boolean byWords) {
    List<Object> stored = values.stream().map(it -> property.toStored(it, null)).toList();
    // ContainsAny silently leaves out a value that is all stop words, where Equal fails.
    if (stored.size() > 1 && !byWords) {
      return new Where.Test(property.name(), property.type(), Operator.CONTAINS_ANY, stored, false);
    }
    Operator sent = Operator.valueOf(operator.name());
    return Where.any(
        stored.stream()
            .<Where>map(it -> new Where.Test(property.name(), property.type(), sent, it, byWords))
            .toList());
  }

  private static boolean isBeyondTheIndex(Property property, Object value) {
    if (value instanceof String text) {
      return !property.exact() && (property.marked() ? Property.needsFence(text) : text.isBlank());
    }
    return (value instanceof Instant instant && !Property.isIndexed(instant))
        || (value instanceof Long number
            && (number >= MAX_EXACT_LONG || number <= -MAX_EXACT_LONG));
  }
}
