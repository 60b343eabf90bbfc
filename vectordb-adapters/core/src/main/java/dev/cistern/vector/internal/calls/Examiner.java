package dev.cistern.vector.internal.calls;

import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Framework;
import dev.cistern.vector.internal.records.Findings;
import dev.cistern.vector.internal.records.Layout;
import dev.cistern.vector.internal.records.Recogniser;
import dev.cistern.vector.internal.values.Matching;
import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.FilterTranslator;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Traits;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Looks at a few records of a collection that another client may have made, to find its layout. */
record Examiner(String backend, FieldNames names) {
  /** How many records to look at. */
  static final int SAMPLE = 16;

  private static final Scope DEFAULT = new Scope(null, true);
  private static final int MOST_NAMESPACES = 3;

  /** Returns the findings for a collection that this library is known to have made. */
  Findings ofOwn(Traits traits) {
    Layout layout = Recogniser.ofOwn(backend, names, traits);
    return new Findings(layout, !layout.isShared(), !layout.isShared(), OptionalInt.empty(), true);
  }

  <W> Findings examine(Session session, BackendCollection<W> collection, Traits traits) {
    boolean disowned = names.framework().equals(Optional.of(Framework.NONE));
    boolean hasDimension = collection.info().dimension().isPresent();
    boolean own = traits.origin() == Traits.Origin.OWN;
    boolean namesText = names.text().filter(text -> !text.equals(traits.textColumn())).isPresent();
    if (disowned || (own && !namesText)) {
      return ofOwn(traits);
    }
    List<Row> sample = sample(session, collection, hasDimension ? Parts.FIELDS : Parts.WHOLE);
    if (!own
        && !sample.isEmpty()
        && sample.stream().allMatch(row -> row.fields().containsKey(Reserved.SCOPED))) {
      // A framework's records are in the default namespace, which a large one can crowd out.
      Comparison unscoped = Comparison.of(Reserved.SCOPED, Filter.Operator.EQ, true, true);
      List<Row> others =
          sample(
              session, collection, DEFAULT, it -> it.equality(unscoped).possible(), Parts.FIELDS);
      sample = Stream.concat(sample.stream(), others.stream()).toList();
    }
    Recogniser recogniser = new Recogniser(backend, collection.schemaMarks(), sample);
    Layout layout = own ? ofOwn(traits).layout() : recogniser.layout(names, traits);
    checkNamedFields(session, collection, sample, own);
    Findings findings =
        new Findings(
            layout,
            !layout.isShared() || recogniser.holdsReserved(),
            own
                || (!layout.isShared() && collection.schemaMarks().contains(Reserved.NAMESPACE))
                || holdsNamespaces(session, collection, traits),
            sample.stream()
                .map(Row::vector)
                .filter(Objects::nonNull)
                .mapToInt(vector -> vector.length)
                .filter(length -> length > 0)
                .findFirst(),
            own || !sample.isEmpty() || (layout.isShared() && hasDimension));
    sample.forEach(findings::note);
    return findings;
  }

  private static <W> List<Row> sample(
      Session session, BackendCollection<W> collection, Parts parts) {
    List<Row> rows = sample(session, collection, DEFAULT, FilterTranslator::everything, parts);
    if (rows.isEmpty()) {
      for (String namespace :
          collection.someNamespaces(session).stream().limit(MOST_NAMESPACES).toList()) {
        rows =
            rows.isEmpty()
                ? sample(
                    session,
                    collection,
                    new Scope(namespace, true),
                    FilterTranslator::everything,
                    parts)
                : rows;
      }
    }
    return rows;
  }

  private static <W> List<Row> sample(
      Session session,
      BackendCollection<W> collection,
      Scope scope,
      Function<FilterTranslator<W>, W> clause,
      Parts parts) {
    FilterTranslator<W> translator = collection.filters(session, scope, false);
    W where = clause.apply(translator);
    for (int size = SAMPLE; !where.equals(translator.nothing()); ) {
      try {
        return collection.sample(session, scope, where, size, parts);
      } catch (BackendException e) {
        if (e.status() == 403) {
          throw new BackendException(
              e.kind(),
              "its records must be read to tell their layout, unless it is opened with"
                  + " FieldNames.of(Framework.NONE): "
                  + e.getMessage(),
              e.status(),
              e.getCause());
        }
        size = Sizes.halved(size, e);
      }
    }
    return List.of();
  }

  private static <W> boolean holdsNamespaces(
      Session session, BackendCollection<W> collection, Traits traits) {
    Comparison scoped = Comparison.of(Reserved.SCOPED, Filter.Operator.EQ, true, false);
    return traits.namespaces() == Traits.Namespaces.EMULATED
        && traits.origin() == Traits.Origin.OTHER
        && sample(session, collection, DEFAULT, it -> it.equality(scoped).possible(), Parts.FIELDS)
            .stream()
            .anyMatch(row -> row.fields().containsKey(Reserved.SCOPED));
  }

  /** A misspelt name would otherwise just show every record without its text or metadata. */
  private <W> void checkNamedFields(
      Session session, BackendCollection<W> collection, List<Row> sample, boolean own) {
    // In its own collection a user may name a field for the texts that are yet to come.
    if (sample.isEmpty() || (own && sample.stream().noneMatch(Examiner::hasText))) {
      return;
    }
    for (String name :
        Stream.of(names.text(), names.metadata(), names.id()).flatMap(Optional::stream).toList()) {
      Predicate<Row> has = row -> Matching.anyValue(row.fields(), name, value -> true);
      if (!collection.schemaMarks().contains(name)
          && sample.stream().noneMatch(has)
          && sample(
                  session,
                  collection,
                  DEFAULT,
                  it -> it.accepts(Field.of(name)) ? it.presence(Field.of(name)) : it.nothing(),
                  Parts.FIELDS)
              .stream()
              .noneMatch(has)) {
        Set<String> found = new TreeSet<>();
        sample.forEach(row -> found.addAll(row.fields().keySet()));
        throw BackendException.invalid(
            "FieldNames names "
                + Values.quote(name)
                + ", but its records have "
                + found.stream().limit(SAMPLE).map(Values::quote).toList()
                + "; to start a new field, name it on FieldNames.of(Framework.NONE)");
      }
    }
  }

  private static boolean hasText(Row row) {
    return row.text() != null || row.fields().containsKey(Reserved.TEXT);
  }
}
