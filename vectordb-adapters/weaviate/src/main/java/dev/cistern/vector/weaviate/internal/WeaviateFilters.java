package dev.cistern.vector.weaviate.internal;

import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.FilterTranslator;
import dev.cistern.vector.spi.Selection;
import dev.cistern.vector.weaviate.internal.Condition.Operator;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Translates comparisons. The server decides those on numbers, booleans and UUIDs. On strings and
 * instants it only narrows the candidates, as it compares text by tokens, so that {@code team}
 * equals {@code Team_blue}, unless the class is this library's own and passes an audit.
 *
 * @param copies whether users see the values from elsewhere, perhaps in other spellings
 * @param audit null where it would cost more than it saves
 * @param bounds ranges of instants that the index can be asked, and that each match also meets
 */
record WeaviateFilters(
    PropertySet properties,
    boolean copies,
    boolean toDelete,
    @Nullable IndexAudit audit,
    List<Comparison> bounds)
    implements FilterTranslator<Condition> {
  static final String USE_AN_INSTANT =
      "give an Instant in place of a string, such as OffsetDateTime.parse(text).toInstant()";

  @Override
  public FilterTranslator<Condition> beside(List<Comparison> ranges) {
    List<Comparison> indexed =
        ranges.stream()
            .filter(it -> it.value() instanceof Instant at && Property.isIndexed(at))
            .toList();
    return new WeaviateFilters(properties, copies, toDelete, audit, indexed);
  }

  @Override
  public Optional<Clause<Condition>> complement(Clause<Condition> clause) {
    return Optional.of(clause.not());
  }

  @Override
  public Selection<Condition> equality(Comparison comparison) {
    Selection<Condition> plain = plain(comparison);
    // A test of words must stay out of negations, where loosening it would lose records.
    if (comparison.negated()
        && !plain.isExact()
        && (copies || !Condition.withoutWords(plain.possible()).equals(plain.possible()))) {
      return unknown();
    }
    Selection<Condition> selection = negatedIf(comparison, plain);
    // Another client may write a date that the index misplaces even after the audit.
    return toDelete && comparison.value() instanceof Instant
        ? atMost(selection.possible())
        : selection;
  }

  @Override
  public Selection<Condition> range(Comparison comparison) {
    return equality(comparison);
  }

  @Override
  public Clause<Condition> presence(Field field) {
    return knows(field) ? Clause.everything() : Clause.nothing();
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

  private Selection<Condition> plain(Comparison given) {
    Property property = property(given.field());
    if (isOutOfReach(given.field())) {
      return unknown();
    }
    if (property == null) { // the server calls it an error to name one that the class lacks
      return Selection.exactly(Clause.nothing());
    }
    refuseIfMisleading(property, given);
    if (given.value() instanceof String && given.operator() != Filter.Operator.EQ) {
      return unknown(); // the index orders tokens, and fenced strings by their fence
    }
    Comparison fitted = property.is("int") ? given.onIntegers().orElse(given) : given;
    List<Object> values =
        fitted.values().stream().filter(it -> property.takes(it, copies)).toList();
    if (values.isEmpty()) {
      return Selection.exactly(Clause.nothing());
    }
    if (!property.filterable()
        || values.stream().anyMatch(value -> isBeyondTheIndex(property, value))) {
      return unknown();
    }
    boolean equality = fitted.operator() == Filter.Operator.EQ;
    Clause<Condition> test =
        test(property, fitted.operator(), values, property.is("text") && !property.exact());
    if (property.is("text") || property.is("date")) {
      // Another client's date may lie outside the years that the index keeps in order.
      Optional<Clause<Condition>> window = equality ? Optional.empty() : window(property, given);
      if (!passesAudit(property, equality, test, values.size(), window)) {
        return equality || window.isPresent() ? atMost(test) : unknown();
      }
    }
    return copies ? atMost(test) : Selection.exactly(test);
  }

  /**
   * Returns the clause of a date's bounds, if it has them on both sides. A match then lies within
   * the index's years, so the index has it in its place. A list could meet each bound with another
   * element.
   */
  private Optional<Clause<Condition>> window(Property property, Comparison range) {
    List<Comparison> sides =
        bounds.stream().filter(it -> it.field().equals(range.field())).toList();
    if (copies
        || property.isList()
        || sides.stream().map(Comparison::isUpwards).distinct().count() < 2) {
      return Optional.empty();
    }
    return Optional.of(
        Clause.all(
            sides.stream().map(it -> test(property, it.operator(), it.values(), false)).toList()));
  }

  /**
   * The objects with one date are few enough to read. Those with a string are read before any is
   * deleted.
   */
  private boolean passesAudit(
      Property property,
      boolean equality,
      Clause<Condition> test,
      int values,
      Optional<Clause<Condition>> window) {
    if (audit == null || !property.exact()) {
      return false;
    }
    return property.is("date")
        ? !equality
            && audit.passesDates(property, window.orElseGet(() -> IndexAudit.dated(property)))
        : !toDelete && audit.passesStrings(property, test, values);
  }

  /** Such a comparison would match nothing, and its negation everything. */
  private void refuseIfMisleading(Property property, Comparison comparison) {
    boolean spelt =
        property.is("date") && !property.exact() && comparison.value() instanceof String;
    if (!copies && (spelt || !property.isShown())) {
      throw BackendException.unsupported(
          comparison.field().name(),
          "is of type "
              + property.dataType()
              + (spelt ? "; " + USE_AN_INSTANT : ", and has no filters"));
    }
  }

  private static Clause<Condition> test(
      Property property, Filter.Operator operator, List<Object> values, boolean byWords) {
    List<Object> stored = values.stream().map(it -> property.toStored(it, null)).toList();
    // ContainsAny silently leaves out a value that is all stop words, where Equal fails.
    if (stored.size() > 1 && !byWords) {
      return Condition.of(property, Operator.CONTAINS_ANY, stored, false);
    }
    Operator sent = Operator.valueOf(operator.name());
    return Clause.any(
        stored.stream().map(it -> Condition.of(property, sent, it, byWords)).toList());
  }

  private static boolean isBeyondTheIndex(Property property, Object value) {
    if (value instanceof String text) {
      // Another client would have stored it without its fence.
      return property.marked() ? Property.needsFence(text) : text.isBlank();
    }
    return (value instanceof Instant instant && !Property.isIndexed(instant))
        || (value instanceof Long && Decimals.mayBeRounded(value));
  }
}
