package dev.cistern.vector.internal.calls;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Framework;
import dev.cistern.vector.internal.records.Findings;
import dev.cistern.vector.internal.records.Layout;
import dev.cistern.vector.internal.records.Recogniser;
import dev.cistern.vector.internal.values.Matching;
import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Traits;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the layout of a collection that another client may have made, by a few of its records. */
record Examiner(String backend, FieldNames names, Sharing sharing) {
  /** Returns the findings for a collection that this library is known to have made. */
  Findings ofOwn(Traits traits) {
    Layout layout = Recogniser.ofOwn(backend, names, traits);
    return new Findings(
        layout,
        !layout.isShared(),
        !layout.isShared(),
        OptionalInt.empty(),
        Recogniser.lookalikes(backend, names, traits, layout),
        true);
  }

  Findings examine(Session session, BackendCollection<?> collection, Traits traits) {
    Sampler<?> sampler = new Sampler<>(session, collection);
    if (names.framework().orElse(null) == Framework.NONE) {
      return ofOwn(traits);
    }
    if (traits.origin() == Traits.Origin.OWN) {
      if (names.text().isPresent() && !names.text().get().equals(traits.textColumn())) {
        List<Row> sample = sampler.anywhere(Parts.FIELDS);
        // With no text anywhere else, the name may be for the texts that are yet to come.
        if (sample.stream().anyMatch(Examiner::hasText)) {
          checkNamedFields(sampler, traits, sample);
        }
      }
      return ofOwn(traits);
    }
    return ofOthers(sampler, traits);
  }

  /** Returns a description with the dimension of a record, if the key may read one. */
  static CollectionInfo withDimension(Session session, BackendCollection<?> collection) {
    CollectionInfo info = collection.info();
    List<Row> sample =
        BackendException.emptyIf(
                e -> e.status() == 403,
                () -> new Sampler<>(session, collection, 1).anywhere(Parts.WHOLE))
            .orElse(List.of());
    return new CollectionInfo(info.name(), dimensionOf(sample), info.metric());
  }

  private Findings ofOthers(Sampler<?> sampler, Traits traits) {
    Set<String> marks = traits.schemaMarks();
    boolean hasDimension = sampler.collection().info().dimension().isPresent();
    List<Row> sample = sampler.anywhere(hasDimension ? Parts.FIELDS : Parts.WHOLE);
    Recogniser recogniser = new Recogniser(backend, marks, sample);
    Layout layout = recogniser.layout(names, traits);
    if (layout.namespace() != null
        && names.framework().isEmpty()
        && !sampler.inDefaultNamespace(Parts.IDS).isEmpty()) {
      layout = layout.namespace(null); // the framework's usual one would hide these records
    }
    if (!sample.isEmpty()) {
      checkNamedFields(sampler, traits, sample);
    }
    boolean hasNamespaces =
        (!layout.isShared() && marks.contains(Reserved.NAMESPACE))
            || (traits.namespaces() == Traits.Namespaces.EMULATED
                && traits.origin() == Traits.Origin.OTHER
                && sampler.findsEmulatedNamespace());
    Findings findings =
        new Findings(
            layout,
            !layout.isShared() || recogniser.holdsReserved(),
            hasNamespaces,
            dimensionOf(sample),
            Recogniser.lookalikes(backend, names, traits, layout),
            !sample.isEmpty() || (layout.isShared() && hasDimension));
    sample.forEach(findings::note);
    sample.forEach(sharing::note);
    return findings;
  }

  /** A misspelt name would otherwise just show every record without its text or metadata. */
  private void checkNamedFields(Sampler<?> sampler, Traits traits, List<Row> sample) {
    for (String name :
        Stream.of(names.text(), names.metadata(), names.id()).flatMap(Optional::stream).toList()) {
      Predicate<Row> has = row -> Matching.anyValue(row.fields(), name, value -> true);
      if (!traits.schemaMarks().contains(name)
          && sample.stream().noneMatch(has)
          && sampler.having(name).stream().noneMatch(has)) {
        Stream<String> found =
            sample.stream().flatMap(row -> row.fields().keySet().stream()).distinct().sorted();
        throw BackendException.invalid(
            "FieldNames names "
                + Values.quote(name)
                + ", but its records have "
                + found.limit(Sampler.SIZE).map(Values::quote).toList()
                + "; to start a new field, name it on FieldNames.of(Framework.NONE)");
      }
    }
  }

  private static OptionalInt dimensionOf(List<Row> sample) {
    return sample.stream()
        .map(Row::vector)
        .filter(Objects::nonNull)
        .mapToInt(vector -> vector.length)
        .filter(length -> length > 0)
        .findFirst();
  }

  private static boolean hasText(Row row) {
    return row.text() != null || row.fields().containsKey(Reserved.TEXT);
  }
}
