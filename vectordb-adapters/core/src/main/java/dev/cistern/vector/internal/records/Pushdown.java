package dev.cistern.vector.internal.records;

import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.FilterTranslator;
import dev.cistern.vector.spi.Purpose;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Selection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Works out what a server can tell of a user's filter. It finds the stored fields behind each name,
 * has the adapter translate each comparison of them, and joins the results.
 *
 * @param <W> the backend's form of one condition
 */
public final class Pushdown<W> {
  private static final Pattern LIKE_AN_INSTANT = Pattern.compile("\\d{4}-[\\d-]{5}T[\\d:.]{8,18}Z");
  private static final long BEFORE_EVERY_INSTANT = -100_000_000_000L;

  private final Mapping mapping;
  private final Layout layout;
  private final FilterTranslator<W> translator;
  private final Purpose purpose;

  /** Makes the pushdown for one call. */
  public Pushdown(Mapping mapping, FilterTranslator<W> translator, Purpose purpose) {
    this.mapping = mapping;
    this.layout = mapping.findings().layout();
    this.translator = translator;
    this.purpose = purpose;
  }

  /**
   * Returns the stored fields that a schema must have if any record is to match the comparisons.
   */
  public static Stream<Field> storedFields(Mapping mapping, Filter normal) {
    Layout layout = mapping.findings().layout();
    return Filters.comparisons(normal)
        .flatMap(
            comparison ->
                place(layout, comparison.field().name()).stream()
                    .map(field -> isTagged(mapping, comparison) ? tagOf(field) : field));
  }

  /**
   * Returns the selection of a filter in normal form, inside the namespace if that is asked for.
   */
  public Selection<W> select(Filter normal, boolean inNamespace) {
    List<Selection<W>> parts = new ArrayList<>();
    if (inNamespace) {
      mapping.ownRecords().ifPresent(own -> parts.add(translator.equality(own)));
    }
    Pushdown<W> inner = inside(normal);
    for (Filter operand : normal instanceof Filter.And and ? and.operands() : List.of(normal)) {
      parts.add(inner.translate(operand, 1));
    }
    Selection<W> whole = Selection.join(true, parts);
    if (translator.maxSize() == Integer.MAX_VALUE) {
      return whole; // without the cost of a complement, which a search seldom needs
    }
    int size = Math.max(translator.size(whole.possible()), translator.size(doubtful(whole)));
    return size <= translator.maxSize() ? whole : asMuchAsFits(parts);
  }

  /** Returns a clause that at least the namespace's records with a value under a name meet. */
  public Clause<W> presence(String name) {
    List<Clause<W>> places = new ArrayList<>();
    places.add(place(layout, name).map(translator::presence).orElse(Clause.everything()));
    if (looksAtTop(name)) {
      places.add(translator.presence(Field.of(name)));
    }
    return select(Filter.ALL, true).possible().and(Clause.any(places));
  }

  /** Returns a clause that all the records which have to be tested meet. */
  public Clause<W> doubtful(Selection<W> selection) {
    return apartFromSure(selection).orElse(selection.possible());
  }

  /**
   * Returns the possible records without the sure ones, if the server can tell those from the rest.
   */
  public Optional<Clause<W>> apartFromSure(Selection<W> selection) {
    if (selection.isExact()) {
      return Optional.of(Clause.nothing());
    }
    return selection.sure().isNothing() || selection.sure().isEverything()
        ? Optional.empty()
        : translator.complement(selection.sure()).map(selection.possible()::and);
  }

  /** Leaving out an operand of a conjunction lets more records through, and never fewer. */
  private Selection<W> asMuchAsFits(List<Selection<W>> parts) {
    int room = translator.maxSize() - 1; // one is left for naming records by their ids
    List<Clause<W>> kept = new ArrayList<>();
    for (Selection<W> part : parts) {
      if (translator.size(part.possible()) <= room) {
        kept.add(part.possible());
        room -= translator.size(part.possible());
      }
    }
    return translator.atMost(Clause.all(kept));
  }

  private Selection<W> translate(Filter filter, int depth) {
    if (!Filters.isJoin(filter)) {
      return anywhere(Filters.comparison(filter));
    }
    if (depth > translator.maxDepth()) {
      return translator.unknown();
    }
    List<Selection<W>> parts = new ArrayList<>();
    Pushdown<W> inner = inside(filter);
    for (Filter operand : Filters.operands(filter)) {
      parts.add(inner.translate(operand, depth + 1));
    }
    return Selection.join(filter instanceof Filter.And, parts);
  }

  /** Returns the pushdown for a filter's operands. */
  private Pushdown<W> inside(Filter filter) {
    if (!(filter instanceof Filter.And and)) {
      return this;
    }
    List<Comparison> ranges = new ArrayList<>(0);
    for (Filter operand : and.operands()) {
      if (operand instanceof Filter.Compare it && it.operator() != Filter.Operator.EQ) {
        ranges.add(Filters.comparison(it));
      }
    }
    return ranges.size() < 2 ? this : new Pushdown<>(mapping, translator.beside(ranges), purpose);
  }

  /** A record that was written without the layout has at the top what others have in their map. */
  private Selection<W> anywhere(Comparison comparison) {
    String name = comparison.field().name();
    Selection<W> placed =
        place(layout, name)
            .map(field -> typed(comparison.on(field)))
            .orElseGet(translator::unknown);
    if (layout.within() == null) {
      return placed;
    }
    if (looksAtTop(name)) {
      Selection<W> atTop =
          translator.accepts(comparison.field()) ? typed(comparison) : translator.unknown();
      return Selection.join(comparison.negated(), List.of(placed, doubted(comparison, atTop)));
    }
    return purpose == Purpose.READ ? placed : translator.atMost(placed.possible());
  }

  /**
   * A clause on a second field may keep a search from using its index, so that waits for a sign.
   */
  private boolean looksAtTop(String name) {
    return layout.within() != null
        && !layout.uses(name)
        && (mapping.findings().sawRecordAtTop()
            || (purpose != Purpose.SEARCH && translator.accepts(Field.of(name))));
  }

  /** Allows for instants, which are stored as strings with their second in a tag. */
  private Selection<W> typed(Comparison comparison) {
    if (isTagged(mapping, comparison)) {
      // Another client may have changed the string and not the tag, so no match is sure.
      return doubted(comparison, stored(onSeconds(comparison)));
    }
    Selection<W> selection = stored(comparison);
    if (layout.envelope() != null && comparison.holdsFor("")) {
      return doubted(comparison, selection); // LlamaIndex copies a null as an empty string
    }
    if (!(comparison.value() instanceof String)
        || layout.isShared()
        || mapping.traits().keepsInstants()) {
      return selection;
    }
    if (comparison.operator() == Filter.Operator.EQ) {
      return anyLikeAnInstant(comparison) ? doubted(comparison, selection) : selection;
    }
    Comparison noInstant =
        new Comparison(
            tagOf(comparison.field()),
            Filter.Operator.GTE,
            List.of(BEFORE_EVERY_INSTANT),
            !comparison.negated());
    return Selection.join(
        !comparison.negated(), List.of(selection, doubted(noInstant, stored(noInstant))));
  }

  private Selection<W> stored(Comparison comparison) {
    return switch (comparison.operator()) {
      case EQ -> translator.equality(comparison);
      case GT, GTE, LT, LTE -> translator.range(comparison);
    };
  }

  /** Returns a selection for which a stored value that passes is only a sign of a match. */
  private Selection<W> doubted(Comparison comparison, Selection<W> selection) {
    return comparison.negated()
        ? new Selection<>(selection.sure(), Clause.everything())
        : translator.atMost(selection.possible());
  }

  private static Optional<Field> place(Layout layout, String name) {
    Envelope envelope = layout.envelope();
    boolean stored =
        envelope == null
            || (envelope.copies(name) && !(layout.within() == null && layout.uses(name)));
    return stored ? Optional.of(new Field(layout.within(), name)) : Optional.empty();
  }

  private static boolean isTagged(Mapping mapping, Comparison comparison) {
    return comparison.value() instanceof Instant && !mapping.traits().keepsInstants();
  }

  private static Field tagOf(Field field) {
    return Field.of(Reserved.INSTANT + field.path());
  }

  private static Comparison onSeconds(Comparison comparison) {
    Filter.Operator operator =
        switch (comparison.operator()) {
          case EQ -> Filter.Operator.EQ;
          case GT, GTE -> Filter.Operator.GTE;
          case LT, LTE -> Filter.Operator.LTE;
        };
    List<Object> seconds =
        comparison.values().stream()
            .<Object>map(instant -> ((Instant) instant).getEpochSecond())
            .distinct()
            .toList();
    return new Comparison(tagOf(comparison.field()), operator, seconds, comparison.negated());
  }

  private static boolean anyLikeAnInstant(Comparison comparison) {
    for (Object value : comparison.values()) {
      String text = (String) value;
      if (text.endsWith("Z") && LIKE_AN_INSTANT.matcher(text).matches()) {
        return true;
      }
    }
    return false;
  }
}
