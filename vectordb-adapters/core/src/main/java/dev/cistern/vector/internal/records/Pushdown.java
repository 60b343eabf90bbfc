package dev.cistern.vector.internal.records;

import dev.cistern.vector.Filter;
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
 * @param <W> the backend's form of a filter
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
    for (Filter operand : normal instanceof Filter.And and ? and.operands() : List.of(normal)) {
      parts.add(translate(operand, 1));
    }
    Selection<W> whole = join(true, parts);
    if (translator.maxSize() == Integer.MAX_VALUE) {
      return whole; // without the cost of a complement, which a search seldom needs
    }
    int size = Math.max(translator.size(whole.possible()), translator.size(doubtful(whole)));
    return size <= translator.maxSize() ? whole : asMuchAsFits(parts);
  }

  /** Returns a clause that at least the namespace's records with a value under a name meet. */
  public W presence(String name) {
    List<W> places = new ArrayList<>();
    places.add(place(layout, name).map(translator::presence).orElse(translator.everything()));
    if (looksAtTop(name)) {
      places.add(translator.presence(Field.of(name)));
    }
    return clause(true, List.of(select(Filter.ALL, true).possible(), clause(false, places)));
  }

  /** Returns whether the sure records can be told from the rest, so that they need not be read. */
  public boolean separates(Selection<W> selection) {
    return !isNothing(selection.sure())
        && !isEverything(selection.sure())
        && translator.complement(selection.sure()).isPresent();
  }

  /** Returns a clause that all the records which have to be tested meet. */
  public W doubtful(Selection<W> selection) {
    if (selection.isExact()) {
      return translator.nothing();
    }
    return separates(selection)
        ? clause(
            true,
            List.of(selection.possible(), translator.complement(selection.sure()).orElseThrow()))
        : selection.possible();
  }

  /** Returns whether a clause needs no request, as no record meets it. */
  public boolean isNothing(W clause) {
    return clause.equals(translator.nothing());
  }

  private boolean isEverything(W clause) {
    return clause.equals(translator.everything());
  }

  /** Leaving out an operand of a conjunction lets more records through, and never fewer. */
  private Selection<W> asMuchAsFits(List<Selection<W>> parts) {
    int room = translator.maxSize() - 1; // one is left for naming records by their ids
    List<W> kept = new ArrayList<>();
    for (Selection<W> part : parts) {
      if (translator.size(part.possible()) <= room) {
        kept.add(part.possible());
        room -= translator.size(part.possible());
      }
    }
    return translator.atMost(clause(true, kept));
  }

  private Selection<W> translate(Filter filter, int depth) {
    if (!Filters.isJoin(filter)) {
      return anywhere(Filters.comparison(filter));
    }
    if (depth > translator.maxDepth()) {
      return translator.unknown();
    }
    List<Selection<W>> parts = new ArrayList<>();
    for (Filter operand : Filters.operands(filter)) {
      parts.add(translate(operand, depth + 1));
    }
    return join(filter instanceof Filter.And, parts);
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
      return join(comparison.negated(), List.of(placed, doubted(comparison, atTop)));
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
    return join(!comparison.negated(), List.of(selection, doubted(noInstant, stored(noInstant))));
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
        ? new Selection<>(selection.sure(), translator.everything())
        : translator.atMost(selection.possible());
  }

  private Selection<W> join(boolean conjunction, List<Selection<W>> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    List<W> sure = new ArrayList<>(parts.size());
    List<W> possible = new ArrayList<>(parts.size());
    boolean exact = true;
    for (Selection<W> part : parts) {
      sure.add(part.sure());
      possible.add(part.possible());
      exact &= part.isExact();
    }
    W joined = clause(conjunction, possible);
    return new Selection<>(exact ? joined : clause(conjunction, sure), joined);
  }

  private W clause(boolean conjunction, List<W> operands) {
    W neutral = conjunction ? translator.everything() : translator.nothing();
    W decisive = conjunction ? translator.nothing() : translator.everything();
    List<W> kept = new ArrayList<>(operands.size());
    for (W operand : operands) {
      if (operand.equals(decisive)) {
        return decisive;
      }
      if (!operand.equals(neutral)) {
        kept.add(operand);
      }
    }
    if (kept.size() < 2) {
      return kept.isEmpty() ? neutral : kept.get(0);
    }
    return conjunction ? translator.and(kept) : translator.or(kept);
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
