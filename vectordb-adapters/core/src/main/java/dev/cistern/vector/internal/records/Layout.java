package dev.cistern.vector.internal.records;

import dev.cistern.vector.Framework;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Traits;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Where a record's text, metadata and id lie among the stored fields.
 *
 * @param text the field that holds the text, or null where the adapter or the envelope has it
 * @param within the field whose map holds the metadata, or null if that is at the top
 * @param id the field that repeats the id
 * @param hidden further top-level fields that are the framework's own
 * @param namespace the backend's namespace that stands for the default one
 */
public record Layout(
    Framework framework,
    @Nullable String text,
    @Nullable String within,
    @Nullable String id,
    @Nullable Envelope envelope,
    Set<String> hidden,
    Set<Rule> rules,
    @Nullable String namespace) {

  /** What a row holds for users, with its values still as they are stored. */
  record Content(Map<?, ?> metadata, @Nullable String text, String prefix, boolean atTop) {}

  /** Returns the library's own layout, in which every field but the text is metadata. */
  public static Layout plain(@Nullable String text) {
    return new Layout(Framework.NONE, text, null, null, null, Set.of(), Set.of(), null);
  }

  Layout of(Framework framework) {
    return new Layout(framework, text, within, id, envelope, hidden, rules, namespace);
  }

  Layout text(@Nullable String field) {
    return new Layout(framework, field, within, id, envelope, hidden, rules, namespace);
  }

  Layout within(@Nullable String field) {
    return new Layout(framework, text, field, id, envelope, hidden, rules, namespace);
  }

  Layout id(@Nullable String field) {
    return new Layout(framework, text, within, field, envelope, hidden, rules, namespace);
  }

  Layout envelope(Envelope kind) {
    return new Layout(framework, text, within, id, kind, hidden, rules, namespace);
  }

  Layout hiding(String... fields) {
    return new Layout(framework, text, within, id, envelope, Set.of(fields), rules, namespace);
  }

  Layout rules(Rule... more) {
    Set<Rule> all = EnumSet.copyOf(List.of(more));
    all.addAll(rules);
    return new Layout(framework, text, within, id, envelope, hidden, all, namespace);
  }

  /** Returns a copy in which another of the backend's namespaces stands for the default one. */
  public Layout namespace(@Nullable String name) {
    return new Layout(framework, text, within, id, envelope, hidden, rules, name);
  }

  /** Returns whether a framework reads these records too, so that nothing may be added to them. */
  public boolean isShared() {
    return framework != Framework.NONE;
  }

  /** Returns whether a top-level field is put to another use than metadata. */
  boolean uses(String name) {
    return name.equals(text)
        || name.equals(within)
        || name.equals(id)
        || (!hidden.isEmpty() && hidden.contains(name));
  }

  /**
   * Returns whether metadata cannot have a field of this name, as it would take another's place.
   */
  boolean forbids(String name) {
    return within == null && envelope == null && uses(name);
  }

  /**
   * Returns whether a name in a filter may be meant as that of a stored field, such as {@code
   * metadata.tenant}, which filters do not see.
   */
  boolean mayMislead(String name) {
    return uses(name)
        || (within != null && name.startsWith(within + "."))
        || (envelope != null && (envelope.owns(name) || name.startsWith(envelope.field + ".")));
  }

  /**
   * Finds the parts of a row. One that lacks the map or the envelope was written by a client that
   * does not know this layout, and its metadata is at the top.
   */
  Content read(Row row) {
    Map<String, Object> fields = row.fields();
    Object found = text == null ? row.text() : fields.get(text);
    Map<?, ?> metadata = fields;
    String prefix = "";
    boolean atTop = true;
    if (within != null && fields.get(within) instanceof Map<?, ?> map) {
      metadata = map;
      prefix = within + ".";
      atTop = false;
    }
    Map<String, Object> opened = envelope == null ? null : envelope.open(metadata).orElse(null);
    if (envelope != null && opened != null) {
      metadata = envelope.metadata(opened);
      found = envelope == Envelope.NODE_WITH_TEXT && text == null ? Envelope.text(opened) : found;
      atTop = false;
    }
    if (!(found instanceof String) && isShared()) {
      found = fields.get(Reserved.TEXT);
    }
    boolean none = "".equals(found) && rules.contains(Rule.EMPTY_STANDS_FOR_NO_TEXT);
    return new Content(metadata, found instanceof String it && !none ? it : null, prefix, atTop);
  }

  /** Returns whether a row lies as {@link #fields} would have put it. */
  boolean fits(Row row, Content content) {
    if (isShared() && row.fields().containsKey(Reserved.TEXT)) {
      return false;
    }
    return !content.atTop()
        || (envelope == null && (within == null || row.fields().containsKey(within)));
  }

  /** Returns the fields that hold a record. They still have to be {@linkplain #seal sealed}. */
  Map<String, Object> fields(
      VectorRecord record, String storedId, Traits traits, BackendCollection<?> collection) {
    String stored = storedText(record);
    Map<String, Object> metadata =
        envelope == null
            ? new LinkedHashMap<>(record.metadata())
            : envelope.fill(storedId, record.metadata(), stored, traits.schemaMarks(), collection);
    Map<String, Object> fields = metadata;
    if (within != null) {
      fields = new LinkedHashMap<>();
      fields.put(within, metadata);
    }
    if (id != null) {
      fields.put(id, storedId);
    }
    if (text != null && stored != null) {
      fields.put(text, stored);
    }
    return fields;
  }

  /** Returns the text that the adapter is to keep apart from the fields. */
  @Nullable String textApart(VectorRecord record) {
    return text == null && envelope != Envelope.NODE_WITH_TEXT ? storedText(record) : null;
  }

  /** Returns stored fields with the envelope as a map, so that it can be merged like the rest. */
  Map<String, Object> unseal(Map<String, Object> fields) {
    return withEnvelope(fields, (kind, beside) -> kind.open(beside).orElse(null));
  }

  /** Turns the envelope back into a string: the old one, if it holds the same. */
  Map<String, Object> seal(Map<String, Object> fields, Map<String, Object> old) {
    return withEnvelope(
        fields,
        (kind, beside) -> {
          Object opened = beside.get(kind.field);
          Map<?, ?> before = container(old);
          return kind.open(before).filter(it -> it.equals(opened)).isPresent()
              ? before.get(kind.field)
              : JsonOut.toString(out -> out.value(opened));
        });
  }

  private @Nullable String storedText(VectorRecord record) {
    return record.text().orElse(rules.contains(Rule.EMPTY_STANDS_FOR_NO_TEXT) ? "" : null);
  }

  private Map<?, ?> container(Map<String, Object> fields) {
    if (within == null) {
      return fields;
    }
    return fields.get(within) instanceof Map<?, ?> map ? map : Map.of();
  }

  private Map<String, Object> withEnvelope(
      Map<String, Object> fields, BiFunction<Envelope, Map<?, ?>, @Nullable Object> replacement) {
    Object value = envelope == null ? null : replacement.apply(envelope, container(fields));
    if (envelope == null || value == null) {
      return fields;
    }
    Map<String, Object> copy = new LinkedHashMap<>(fields);
    if (within == null) {
      copy.put(envelope.field, value);
    } else {
      Map<Object, Object> inner = new LinkedHashMap<>(container(fields));
      inner.put(envelope.field, value);
      copy.put(within, inner);
    }
    return copy;
  }
}
