package dev.cistern.vector.internal.records;

import static java.util.Objects.requireNonNullElse;

import dev.cistern.vector.Capabilities;
import dev.cistern.vector.Capability;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Match;
import dev.cistern.vector.Query;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Search;
import dev.cistern.vector.spi.StoredRecord;
import dev.cistern.vector.spi.Traits;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Translates between what users see of one namespace and what the backend stores. */
public final class Mapping {
  private static final int LONGEST_NAMESPACE = 255;
  private static final Filter DEFAULT_NAMESPACE = Filter.ne(Reserved.SCOPED, true);

  private final BackendCollection collection;
  private final Traits traits;
  private final Capabilities capabilities;
  private final @Nullable String namespace;
  private final @Nullable String emulated;

  public Mapping(
      BackendCollection collection,
      Traits traits,
      Capabilities capabilities,
      @Nullable String namespace) {
    this.collection = collection;
    this.traits = traits;
    this.capabilities = capabilities;
    this.namespace = namespace;
    this.emulated = emulates() ? namespace : null;
  }

  public Mapping inNamespace(String name) {
    if (name.isEmpty() || name.length() > LONGEST_NAMESPACE || !name.equals(name.strip())) {
      throw BackendException.invalid(
          "a namespace has 1 to 255 characters and no white space at its ends, unlike "
              + Values.quote(name));
    }
    Values.text(name, () -> "The namespace " + Values.quote(name));
    if (traits.namespaces() == Traits.Namespaces.NONE) {
      throw BackendException.unsupported("this collection's layout cannot keep namespaces apart");
    }
    if (!emulates()) {
      collection.checkNamespace(name);
    }
    return new Mapping(collection, traits, capabilities, name);
  }

  public Traits traits() {
    return traits;
  }

  public Scope scope(boolean immediate) {
    return new Scope(emulates() ? null : namespace, immediate);
  }

  /** Returns whether this is the default namespace of a collection that may hold others. */
  public boolean isEmulatedDefault() {
    return emulates() && namespace == null;
  }

  public String storedId(String id) {
    if (traits.onlyIds() != null) {
      if (!traits.keepsId(id)) {
        throw BackendException.unsupported(
            "the ids of this collection are " + traits.onlyIds() + ", unlike " + Values.quote(id));
      }
      return id;
    }
    if (emulated != null) {
      return StoredIds.map(emulated, id);
    }
    return traits.keepsId(id) && !StoredIds.looksMapped(id) ? id : mappedId(id);
  }

  /** Returns the stored id of a record that is mapped, outside any emulated namespace. */
  public static String mappedId(String id) {
    return StoredIds.map("", id);
  }

  /** Returns a record as it is to be stored, or refuses it, naming it. */
  public StoredRecord store(VectorRecord record) {
    try {
      checkDimension(record.dimension());
      String id = storedId(record.id());
      String text = record.text().orElse(null);
      Map<String, Object> fields = new LinkedHashMap<>(record.metadata());
      fields.forEach(this::checkField);
      if (traits.numbersAsDoubles()) {
        List<String> longs =
            fields.keySet().stream().filter(name -> fields.get(name) instanceof Long).toList();
        if (!longs.isEmpty()) {
          fields.put(Reserved.LONGS, longs);
        }
      }
      if (emulated != null || !id.equals(record.id())) {
        fields.put(Reserved.ID, record.id());
      }
      if (emulated != null) {
        fields.put(Reserved.NAMESPACE, emulated);
        fields.put(Reserved.SCOPED, true);
      }
      String textField = traits.textField();
      if (textField != null && text != null) {
        fields.put(textField, text);
      }
      StoredRecord stored =
          new StoredRecord(id, record.vector(), fields, textField == null ? text : null);
      collection.check(stored);
      return stored;
    } catch (BackendException e) {
      String message = "record " + Values.quote(record.id()) + ": " + e.getMessage();
      throw new BackendException(e.kind(), message, e.status(), e.getCause());
    }
  }

  /** Returns a user's filter in normal form, or refuses it. */
  public Filter filter(Filter filter) {
    if (filter.equals(Filter.ALL)) {
      return filter;
    }
    Filter normal = Filters.normalise(filter);
    Filters.forEachComparison(normal, this::checkComparison);
    return normal;
  }

  /** Returns a normalised filter limited to this namespace. */
  public Filter scoped(Filter filter) {
    if (!emulates()) {
      return filter;
    }
    Filter own = emulated == null ? DEFAULT_NAMESPACE : Filter.eq(Reserved.NAMESPACE, emulated);
    return Filters.normalise(Filter.and(own, filter));
  }

  /** Returns the search for a query, not yet limited to this namespace. */
  public Search search(Query query) {
    float[] vector = query.vector();
    checkDimension(vector.length);
    if (query.limit() > capabilities.maxResults()) {
      throw BackendException.unsupported(
          "a search returns at most " + capabilities.maxResults() + ", not " + query.limit());
    }
    return new Search(vector, query.limit(), filter(query.filter()), query.includesVectors());
  }

  /** Returns whether a row belongs to this namespace. */
  public boolean owns(Row row) {
    return !emulates() || Objects.equals(row.fields().get(Reserved.NAMESPACE), emulated);
  }

  public VectorRecord record(Row row) {
    float[] vector = requireNonNullElse(row.vector(), new float[0]);
    return new VectorRecord(id(row), vector, metadata(row), text(row));
  }

  public Match match(Row row, boolean withVector) {
    float[] vector = withVector ? row.vector() : null;
    return new Match(id(row), row.score(), metadata(row), text(row), vector);
  }

  /** Returns the user's id for a stored record. */
  public static String id(String storedId, Map<String, Object> fields) {
    return fields.get(Reserved.ID) instanceof String original ? original : storedId;
  }

  private static String id(Row row) {
    return id(row.id(), row.fields());
  }

  private @Nullable String text(Row row) {
    String field = traits.textField();
    return field != null && row.fields().get(field) instanceof String text ? text : row.text();
  }

  private Map<String, Object> metadata(Row row) {
    List<?> longs = row.fields().get(Reserved.LONGS) instanceof List<?> list ? list : List.of();
    Map<String, Object> metadata = new LinkedHashMap<>();
    row.fields()
        .forEach(
            (name, value) -> {
              if (Reserved.isReserved(name) || name.equals(traits.textField())) {
                return;
              }
              if (!traits.numbersAsDoubles() || !(value instanceof Number number)) {
                metadata.put(name, value instanceof List<?> list ? List.copyOf(list) : value);
              } else if (longs.contains(name)) {
                metadata.put(name, number.longValue());
              } else {
                metadata.put(name, number.doubleValue());
              }
            });
    return metadata;
  }

  private boolean emulates() {
    return traits.namespaces() == Traits.Namespaces.EMULATED;
  }

  private void checkDimension(int length) {
    OptionalInt dimension = collection.info().dimension();
    if (length == 0 || length != dimension.orElse(length)) {
      throw BackendException.invalid(
          "the vector has "
              + length
              + " dimensions"
              + (dimension.isPresent() ? ", but the collection has " + dimension.getAsInt() : ""));
    }
  }

  private void checkField(String name, Object value) {
    if (name.isEmpty()) {
      throw BackendException.invalid("a field's name must not be empty");
    }
    if (Reserved.isReserved(name)) {
      throw BackendException.invalid(
          "field " + Values.quote(name) + " is reserved, as are all that start " + Reserved.PREFIX);
    }
    if (name.equals(traits.textField())) {
      throw BackendException.invalid("field " + Values.quote(name) + " holds the record's text");
    }
    if (Values.isWideLong(value)) {
      need(Capability.FULL_RANGE_LONGS, name, "a long beyond 2^53, which the backend would round");
    }
    if (value instanceof List<?> list && list.isEmpty()) {
      need(Capability.EMPTY_LISTS, name, "an empty list, which the backend would drop");
    }
  }

  private void checkComparison(Filter.Compare compare, boolean negated) {
    checkField(compare.field(), compare.value());
    if (compare.operator() != Filter.Operator.EQ) {
      if (compare.value() instanceof String) {
        need(
            Capability.STRING_RANGES,
            compare.field(),
            "a range of strings, which the backend lacks");
      }
      if (negated) {
        need(
            Capability.NEGATED_RANGES,
            compare.field(),
            "a negated range, which the backend cannot match against records that lack the field");
      }
    }
  }

  private void need(Capability capability, String field, String what) {
    if (!capabilities.supports(capability)) {
      throw BackendException.unsupported("field " + Values.quote(field) + " has " + what);
    }
  }
}
