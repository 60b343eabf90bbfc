package dev.cistern.vector.internal.records;

import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Framework;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Traits;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells from a collection's schema and a few of its rows which layout it has. */
public final class Recogniser {
  private final String backend;
  private final Set<String> schema;
  private final List<Row> unmarked;
  private final boolean holdsReserved;

  /** Takes what is known of a collection that this library may not have made. */
  public Recogniser(String backend, Set<String> schema, List<Row> sample) {
    this.backend = backend;
    this.schema = schema;
    this.unmarked = sample.stream().filter(row -> !hasReserved(row.fields().keySet())).toList();
    this.holdsReserved = unmarked.size() < sample.size() || hasReserved(schema);
  }

  /** Returns whether this library has stored fields of its own in the collection. */
  public boolean holdsReserved() {
    return holdsReserved;
  }

  /**
   * Returns the layout, with the parts that the user has named in place of those that are found.
   */
  public Layout layout(FieldNames names, Traits traits) {
    Layout layout =
        names
            .framework()
            .map(this::named)
            .orElseGet(this::recognised)
            .orElse(Layout.plain(traits.textField()));
    return withNamedParts(layout, names, traits);
  }

  /** Returns the layout of a collection that this library made, in which nothing is looked for. */
  public static Layout ofOwn(String backend, FieldNames names, Traits traits) {
    Optional<Layout> named =
        names.framework().flatMap(it -> new Recogniser(backend, Set.of(), List.of()).named(it));
    return withNamedParts(named.orElse(Layout.plain(traits.textField())), names, traits);
  }

  /**
   * Returns a test for metadata by which a record in this layout would be taken for a framework's
   * when the collection is next opened, such as a field {@code text} on Pinecone.
   */
  public static Predicate<Map<String, Object>> lookalikes(
      String backend, FieldNames names, Traits traits, Layout layout) {
    if (layout.isShared()
        || names.framework().isPresent()
        || traits.origin() == Traits.Origin.OWN) {
      return metadata -> false;
    }
    List<Convention> byFields =
        Conventions.on(backend).stream().filter(it -> !it.recordMarks().isEmpty()).toList();
    return metadata -> {
      for (Convention convention : byFields) {
        if (convention.marks(metadata)) {
          return true;
        }
      }
      return false;
    };
  }

  private static Layout withNamedParts(Layout layout, FieldNames names, Traits traits) {
    String text = names.text().orElse(layout.text());
    return layout
        .text(text == null || text.equals(traits.textColumn()) ? null : text)
        .within(names.metadata().orElse(layout.within()))
        .id(names.id().orElse(layout.id()));
  }

  private Optional<Layout> named(Framework framework) {
    if (framework == Framework.NONE) {
      return Optional.empty();
    }
    List<Convention> own =
        Conventions.on(backend).stream().filter(it -> it.framework() == framework).toList();
    if (own.isEmpty()) {
      throw BackendException.unsupported(
          "the layout of " + framework.label() + " on " + backend + " is not known");
    }
    return Optional.of(
        own.stream()
            .filter(it -> it.marks(schema) || unmarked.stream().anyMatch(it::marks))
            .findFirst()
            .orElse(own.get(0))
            .layout());
  }

  private Optional<Layout> recognised() {
    List<Convention> known = Conventions.on(backend);
    List<Convention> telling = known.stream().filter(it -> !it.common()).toList();
    List<Convention> byRows =
        unmarked.stream()
            .flatMap(row -> telling.stream().filter(it -> it.marks(row)).limit(1))
            .distinct()
            .toList();
    if (byRows.size() > 1) {
      throw BackendException.unsupported(
          "it holds records of "
              + byRows.stream()
                  .map(it -> it.framework().label())
                  .collect(Collectors.joining(" and "))
              + ", which lie differently; choose one with FieldNames.of");
    }
    // Of one framework's variants, the schema tells best.
    Stream<Convention> bySchema =
        known.stream()
            .filter(it -> it.marks(schema))
            .filter(it -> byRows.isEmpty() || byRows.get(0).framework() == it.framework());
    return Stream.of(bySchema, byRows.stream(), known.stream().filter(this::explainsEveryRow))
        .flatMap(Function.identity())
        .map(Convention::layout)
        .findFirst();
  }

  private boolean explainsEveryRow(Convention convention) {
    Layout layout = convention.layout();
    // Where the schema points to a framework, having no records yet, or some without a text, does
    // not speak against it.
    boolean hinted = !convention.needs().isEmpty();
    List<Row> rows = unmarked.stream().filter(row -> !hinted || text(layout, row) != null).toList();
    return convention.common()
        && !holdsReserved
        && (unmarked.isEmpty() ? hinted : !rows.isEmpty())
        && schema.containsAll(convention.needs())
        && rows.stream().allMatch(row -> convention.marks(row) && couldRead(layout, row));
  }

  private static boolean couldRead(Layout layout, Row row) {
    return text(layout, row) instanceof String found
        && layout.rules().stream()
            .allMatch(it -> it.breach(row.id(), row.fields(), found).isEmpty());
  }

  private static @Nullable Object text(Layout layout, Row row) {
    return layout.text() == null ? row.text() : row.fields().get(layout.text());
  }

  static boolean hasReserved(Set<String> names) {
    return names.stream().anyMatch(Reserved::isReserved);
  }
}
