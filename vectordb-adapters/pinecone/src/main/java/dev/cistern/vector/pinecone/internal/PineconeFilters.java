package dev.cistern.vector.pinecone.internal;

import dev.cistern.vector.Filter.Operator;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.FilterTranslator;
import dev.cistern.vector.spi.Lists;
import dev.cistern.vector.spi.Purpose;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Selection;
import dev.cistern.vector.spi.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Translates the comparisons of one call. Pinecone does not say whether {@code $ne} and {@code
 * $nin} match a record that lacks the field, so each negation spells that case out.
 */
final class PineconeFilters implements FilterTranslator<Condition> {
  private static final int LONGEST_LIST = 10_000;

  private final DataPlane plane;
  private final Session session;
  private final Scope scope;
  private final Purpose purpose;
  private final PineconeSchema opened;
  private @Nullable PineconeSchema current;
  private boolean askedNamespace;
  private Optional<Set<String>> ofNamespace = Optional.empty();

  PineconeFilters(
      PineconeSchema opened, DataPlane plane, Session session, Scope scope, Purpose purpose) {
    this.opened = opened;
    this.plane = plane;
    this.session = session;
    this.scope = scope;
    this.purpose = purpose;
  }

  /** Refuses a name that would be read as an operator. */
  static void checkName(String field) {
    if (field.startsWith("$")) {
      throw BackendException.unsupported(field, "starts with $, which marks Pinecone's operators");
    }
  }

  /**
   * This saves no reading. But reads lag, so a record that Pinecone is sure of must not be deleted
   * by its id as well: it may have been rewritten since.
   */
  @Override
  public Optional<Clause<Condition>> complement(Clause<Condition> clause) {
    return purpose == Purpose.DELETE ? Optional.of(clause.not()) : Optional.empty();
  }

  @Override
  public Selection<Condition> equality(Comparison comparison) {
    if (!canAsk(comparison.field(), comparison.negated())) {
      return unknown();
    }
    String field = comparison.field().name();
    boolean negated = comparison.negated();
    List<Clause<Condition>> parts = new ArrayList<>(1);
    for (List<Object> values : Lists.split(comparison.values(), LONGEST_LIST)) {
      Predicate<Object> passes = stored -> comparison.with(values).holdsFor(stored) != negated;
      parts.add(
          comparison.values().size() == 1
              ? Condition.of(field, negated ? "$ne" : "$eq", values.get(0), passes)
              : Condition.of(field, negated ? "$nin" : "$in", values, passes));
    }
    return Selection.exactly(negated ? orAbsent(field, Clause.all(parts)) : Clause.any(parts));
  }

  @Override
  public Selection<Condition> range(Comparison comparison) {
    if (!canAsk(comparison.field(), comparison.negated() || comparison.value() instanceof String)) {
      return unknown();
    }
    String field = comparison.field().name();
    boolean negated = comparison.negated();
    if (comparison.value() instanceof String) { // Pinecone orders only numbers
      return negated
          ? new Selection<>(Condition.exists(field, false), Clause.everything())
          : atMost(Condition.exists(field, true));
    }
    String operator =
        switch (comparison.operator()) {
          case GT -> negated ? "$lte" : "$gt";
          case GTE -> negated ? "$lt" : "$gte";
          case LT -> negated ? "$gte" : "$lt";
          case LTE -> negated ? "$gt" : "$lte";
          case EQ -> throw new IllegalArgumentException("Not a range");
        };
    Clause<Condition> numbers =
        Condition.of(
            field,
            operator,
            comparison.value(),
            stored -> stored instanceof Number && comparison.holdsFor(stored) != negated);
    if (!negated) {
      return Selection.exactly(numbers);
    }
    // A value of another type matches too, and Pinecone has no test of types.
    return Reserved.isReserved(field) || (opened.isPodBased() && holdsOnlyNumbers(field))
        ? Selection.exactly(orAbsent(field, numbers))
        : new Selection<>(orAbsent(field, numbers), Clause.everything());
  }

  @Override
  public Clause<Condition> presence(Field field) {
    return canAsk(field, true) ? Condition.exists(field.name(), true) : Clause.everything();
  }

  @Override
  public boolean accepts(Field field) {
    if (!askedNamespace) {
      askedNamespace = true;
      String namespace = scope.namespace();
      // The default namespace is never made by a request, so it cannot be given a schema.
      if (namespace != null && !opened.isPodBased()) {
        NamespaceSchemas schemas = plane.namespaces();
        ofNamespace =
            purpose == Purpose.SEARCH
                ? schemas.recent(session, namespace)
                : schemas.current(session, namespace);
      }
    }
    return ofNamespace
        .or((current == null ? opened : current)::filterableFields)
        .map(fields -> fields.contains(field.name()))
        .orElse(true);
  }

  /** Refuses a clause that was translated under an older schema, if this one lacks its fields. */
  void refuseUnindexed(Clause<Condition> where) {
    var unused = where.sum(it -> canAsk(Field.of(it.field()), false) ? 0 : 1);
  }

  /**
   * A field that is not indexed looks absent, so its negation would match every record.
   *
   * @param delicate whether a delete depends on which records lack the field, or on what it reads
   */
  private boolean canAsk(Field field, boolean delicate) {
    if (field.within() != null) {
      return false;
    }
    checkName(field.name());
    if (purpose == Purpose.DELETE
        && (delicate || Reserved.isReserved(field.name()))
        && current == null) {

      // The index may have been made again. Records can be deleted while the control plane is down.
      current =
          BackendException.emptyIf(
                  BackendException::isOutage,
                  () -> PineconeSchema.find(session, opened.name()).orElse(opened))
              .orElse(opened);
    }
    if (accepts(field) || Reserved.isReserved(field.name())) {
      return accepts(field);
    }
    String owner = ofNamespace.isPresent() ? "namespace" : "index";
    throw BackendException.unsupported(
        field.name(), "is not among those that this " + owner + " can filter on");
  }

  /** Pods cannot list records for the core to test, but can count to show that none needs it. */
  private boolean holdsOnlyNumbers(String field) {
    Clause<Condition> isNumber =
        range(Comparison.of(field, Operator.GTE, 0L, false))
            .sure()
            .or(range(Comparison.of(field, Operator.LT, 0L, false)).sure());
    return plane.count(session, scope, Condition.exists(field, true))
        <= plane.count(session, scope, isNumber);
  }

  private static Clause<Condition> orAbsent(String field, Clause<Condition> clause) {
    return clause.or(Condition.exists(field, false));
  }
}
