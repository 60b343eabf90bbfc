package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.FilterTranslator;
import dev.cistern.vector.spi.Purpose;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Translates comparisons, for a collection with these indexes and limits.
 *
 * @param latest gives the description to go by where an index could change the answer
 */
record QdrantFilters(QdrantSchema schema, Purpose purpose, Supplier<QdrantSchema> latest)
    implements FilterTranslator<Condition> {
  private static final int UUID_DIGITS = 32;

  @Override
  public Optional<Clause<Condition>> complement(Clause<Condition> clause) {
    return Optional.of(clause.not());
  }

  @Override
  public Selection<Condition> equality(Comparison comparison) {
    return comparison.value() instanceof Number
        ? range(comparison)
        : underAnyKey(comparison, key -> match(key, comparison));
  }

  @Override
  public Selection<Condition> range(Comparison comparison) {
    if (!(comparison.value() instanceof Number)) { // the server cannot order strings
      return underAnyKey(comparison, key -> atMost(Condition.isPresent(key)));
    }
    // A waiting write may also replace an index. Allowing for that forgoes the index, so only a
    // delete does.
    boolean wary = purpose == Purpose.DELETE && schema.indexesMayBeComing();
    boolean forgoes = wary && !schema.strictMode().needsIndexes();
    QdrantSchema now = latest.get();
    Selection<Condition> selection =
        underAnyKey(
            comparison,
            key ->
                new NumberConditions(
                        now, key, forgoes ? PayloadIndex.UNKNOWN : now.indexOf(key), comparison)
                    .select());
    // A search tests its results, in case an index is newer than the description.
    return (wary && !forgoes) || purpose == Purpose.SEARCH
        ? atMost(selection.possible())
        : selection;
  }

  @Override
  public Clause<Condition> presence(Field field) {
    List<String> ways = PayloadKeys.of(field);
    List<String> keys = ways.isEmpty() ? PayloadKeys.outermost(field) : ways;
    return keys.isEmpty() || !keys.stream().allMatch(schema::accepts)
        ? Clause.everything()
        : Clause.any(keys.stream().map(Condition::isPresent).toList());
  }

  @Override
  public boolean accepts(Field field) {
    return !schema.strictMode().needsIndexes()
        || PayloadKeys.of(field).stream().anyMatch(schema::accepts);
  }

  @Override
  public int size(Clause<Condition> clause) {
    return clause.sum(Condition::size);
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
    List<Selection<Condition>> parts = new ArrayList<>(keys.size());
    for (String key : keys) {
      // A field with no index at all is sent too: the server's refusal says which one to make.
      parts.add(schema.accepts(key) || !accepted ? translation.apply(key) : unknown());
    }
    return negatedIf(comparison, Selection.any(parts));
  }

  private Selection<Condition> match(String key, Comparison comparison) {
    // An index of numbers or times takes a lone string that could be a UUID for a number.
    boolean likeUuid =
        comparison.values().stream()
            .anyMatch(it -> it instanceof String text && text.length() >= UUID_DIGITS);
    Clause<Condition> equal =
        comparison.values().size() == 1 && !likeUuid
            ? Condition.is(key, comparison.value())
            : Condition.isAnyOf(key, comparison.values(), schema.strictMode().maxList());
    QdrantSchema now = likeUuid ? latest.get() : schema;
    boolean mayBeUndescribed =
        now.indexesMayBeComing() || (purpose == Purpose.SEARCH && !comparison.negated());
    return now.indexOf(key).blursStrings() || (likeUuid && mayBeUndescribed)
        ? atMost(equal)
        : Selection.exactly(equal);
  }
}
