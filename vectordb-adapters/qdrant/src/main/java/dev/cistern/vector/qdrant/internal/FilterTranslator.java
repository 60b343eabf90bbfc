package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.Comparison;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Translates filters in normal form, for a collection with these indexes and limits. */
record FilterTranslator(Function<String, PayloadIndex> indexes, StrictMode strictMode) {
  private static final int UUID_DIGITS = 32;

  /** Returns a selection of which each part fits the limit on conditions. */
  Selection translate(Filter filter) {
    Selection precise = translate(filter, false);
    int size = Math.max(precise.possible().size(), precise.doubtful().size());
    return size <= strictMode.maxConditions()
        ? precise
        // One is left for naming the points that pass by their ids.
        : Selection.atMost(asMuchAsFits(filter, strictMode.maxConditions() - 1));
  }

  /** Leaving out an operand of a conjunction lets more points through, and never fewer. */
  private Condition asMuchAsFits(Filter filter, int room) {
    List<Condition> kept = new ArrayList<>();
    for (Filter operand : filter instanceof Filter.And and ? and.operands() : List.of(filter)) {
      Condition possible = translate(operand, true).possible();
      if (possible.size() <= room) {
        kept.add(possible);
        room -= possible.size();
      }
    }
    return Condition.and(kept);
  }

  private Selection translate(Filter filter, boolean coarse) {
    if (filter instanceof Filter.And and) {
      return Selection.join(translateEach(and.operands(), coarse), Condition::and);
    }
    if (filter instanceof Filter.Or or) {
      return Selection.join(translateEach(or.operands(), coarse), Condition::or);
    }
    Comparison comparison = Comparison.of(filter);
    PayloadIndex index = indexes.apply(comparison.field());
    Selection selection =
        comparison.value() instanceof Number
            ? new NumberConditions(comparison, index).select(strictMode.maxList(), coarse)
            : equality(comparison, index);
    return comparison.negated() ? selection.negate() : selection;
  }

  private List<Selection> translateEach(List<Filter> operands, boolean coarse) {
    return operands.stream().map(operand -> translate(operand, coarse)).toList();
  }

  private Selection equality(Comparison comparison, PayloadIndex index) {
    // An index of numbers or times takes a lone string that could be a UUID for a number.
    boolean likeUuid = comparison.value() instanceof String text && text.length() >= UUID_DIGITS;
    Condition equal =
        comparison.values().size() == 1 && !likeUuid
            ? Condition.is(comparison.field(), comparison.value())
            : Condition.isAnyOf(comparison.field(), comparison.values(), strictMode.maxList());
    return index.blursStrings() ? Selection.atMost(equal) : Selection.exactly(equal);
  }
}
