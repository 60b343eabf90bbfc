package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.FilterTranslator;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Translates comparisons, for a collection with these indexes and limits. */
record QdrantFilters(QdrantSchema schema) implements FilterTranslator<Condition> {
  private static final int UUID_DIGITS = 32;

  @Override
  public Condition everything() {
    return Condition.ALL;
  }

  @Override
  public Condition nothing() {
    return Condition.NONE;
  }

  @Override
  public Condition and(List<Condition> clauses) {
    return Condition.and(clauses);
  }

  @Override
  public Condition or(List<Condition> clauses) {
    return Condition.or(clauses);
  }

  @Override
  public Optional<Condition> complement(Condition clause) {
    return Optional.of(clause.negate());
  }

  @Override
  public Selection<Condition> equality(Comparison comparison) {
    return comparison.value() instanceof Number
        ? range(comparison)
        : underAnyKey(comparison, key -> match(key, comparison));
  }

  @Override
  public Selection<Condition> range(Comparison comparison) {
    return underAnyKey(
        comparison,
        key ->
            comparison.value() instanceof Number
                ? new NumberConditions(schema, key, comparison).select()
                : atMost(Condition.isPresent(key))); // the server cannot order strings
  }

  @Override
  public Condition presence(Field field) {
    List<String> ways = PayloadKeys.of(field);
    List<String> keys = ways.isEmpty() ? PayloadKeys.outermost(field) : ways;
    return keys.isEmpty() || !keys.stream().allMatch(schema::accepts)
        ? everything()
        : or(keys.stream().map(Condition::isPresent).toList());
  }

  @Override
  public boolean accepts(Field field) {
    return !schema.strictMode().needsIndexes()
        || PayloadKeys.of(field).stream().anyMatch(schema::accepts);
  }

  @Override
  public int size(Condition clause) {
    return clause.size();
  }

  @Override
  public int maxSize() {
    return schema.strictMode().maxConditions();
  }

  private Selection<Condition> underAnyKey(
      Comparison comparison, Function<String, Selection<Condition>> translation) {
    Field field = comparison.field();
    List<String> keys = PayloadKeys.of(field);
    boolean accepted = accepts(field);
    if (keys.isEmpty() || (!accepted && Reserved.isReserved(field.path()))) {
      return negatedIf(comparison, atMost(presence(field)));
    }
    List<Condition> sure = new ArrayList<>(keys.size());
    List<Condition> possible = new ArrayList<>(keys.size());
    boolean exact = true;
    for (String key : keys) {
      // A field with no index at all is sent too: the server's refusal says which one to make.
      Selection<Condition> part =
          schema.accepts(key) || !accepted ? translation.apply(key) : unknown();
      sure.add(part.sure());
      possible.add(part.possible());
      exact &= part.isExact();
    }
    Condition any = or(possible);
    return negatedIf(comparison, new Selection<>(exact ? any : or(sure), any));
  }

  private Selection<Condition> match(String key, Comparison comparison) {
    // An index of numbers or times takes a lone string that could be a UUID for a number.
    boolean likeUuid = comparison.value() instanceof String text && text.length() >= UUID_DIGITS;
    Condition equal =
        comparison.values().size() == 1 && !likeUuid
            ? Condition.is(key, comparison.value())
            : Condition.isAnyOf(key, comparison.values(), schema.strictMode().maxList());
    return schema.indexOf(key).blursStrings() ? atMost(equal) : Selection.exactly(equal);
  }
}
