package dev.cistern.vector.internal.records;

import static java.util.Objects.requireNonNullElse;

import dev.cistern.vector.Capabilities;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Match;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.internal.values.FrozenMap;
import dev.cistern.vector.internal.values.StoredIds;
import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.StoredRecord;
import dev.cistern.vector.spi.Traits;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Translates between the records that users see in one namespace and those that are stored. */
public final class Mapping {
  private static final int LONGEST_NAMESPACE = 255;
  private static final Pattern ANY_UUID =
      Pattern.compile(
          "(\\p{XDigit}{8})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{12})");

  private final BackendCollection<?> collection;
  private final Traits traits;
  private final Findings findings;
  private final Layout layout;
  private final CollectionInfo info;
  private final Checks checks;
  private final @Nullable String namespace;
  private final @Nullable String emulated;

  /** Makes the mapping of a namespace, or refuses its name. Null is the default one. */
  public Mapping(
      BackendCollection<?> collection,
      Traits traits,
      Findings findings,
      Capabilities capabilities,
      @Nullable String namespace) {
    this.collection = collection;
    this.traits = traits;
    this.findings = findings;
    this.layout = findings.layout();
    this.info = findings.complete(collection.info());
    this.checks = new Checks(capabilities, traits, layout);
    this.namespace = namespace;
    this.emulated = emulates() ? namespace : null;
    if (namespace != null) {
      checkNamespace(namespace);
    }
  }

  /** Returns the collection's traits. */
  public Traits traits() {
    return traits;
  }

  /** Returns what is known of the collection's records. */
  public Findings findings() {
    return findings;
  }

  /** Returns the collection's description. */
  public CollectionInfo info() {
    return info;
  }

  /** Returns what the adapter needs to know of the namespace. */
  public Scope scope(boolean immediate) {
    Scope.Use shared = layout.envelope() == null ? Scope.Use.SHARED : Scope.Use.COPIES;
    return new Scope(
        emulates() ? null : namespace != null ? namespace : layout.namespace(),
        immediate,
        layout.isShared() ? shared : Scope.Use.PRIVATE);
  }

  /** Returns whether this is the default namespace of a collection that may hold others. */
  public boolean isEmulatedDefault() {
    return emulates() && namespace == null;
  }

  /** Returns the id under which a record is stored. */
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
    if (traits.keepsId(id) && !StoredIds.looksMapped(id)) {
      return id;
    }
    if (layout.isShared()) {
      // Frameworks hand out UUIDs without dashes, and the server then stores them with.
      Matcher uuid = ANY_UUID.matcher(id);
      if (uuid.matches()) {
        String canonical = uuid.replaceFirst("$1-$2-$3-$4-$5").toLowerCase(Locale.ROOT);
        if (traits.keepsId(canonical) && !StoredIds.looksMapped(canonical)) {
          return canonical;
        }
      }
    }
    return StoredIds.map("", id);
  }

  /**
   * Returns the second place of an id that {@link #storedId} has spelt anew, such as an MD5 hash. A
   * record that was written without the framework's layout lies there, and is the one meant.
   */
  public Optional<String> otherPlace(String id, String storedId) {
    return layout.isShared() && !storedId.equals(id) && !StoredIds.looksMapped(storedId)
        ? Optional.of(StoredIds.map("", id))
        : Optional.empty();
  }

  /**
   * Returns a record as it is to be stored, or refuses it, naming it.
   *
   * @param id its stored id
   * @param old the row that it replaces, if that has been read
   */
  public StoredRecord store(VectorRecord record, String id, @Nullable Row old) {
    try {
      VectorRecord before = old == null ? null : record(old);
      checks.record(record, id, before);
      if (old == null
          && StoredIds.looksMapped(id)
          && emulated == null
          && !findings.allowsReserved()) {
        throw checks.unreadable("its id, which the server does not take");
      }
      StoredRecord stored =
          old == null || before == null ? fresh(record, id, null) : replacing(record, before, old);
      collection.check(stored);
      return stored;
    } catch (BackendException e) {
      throw naming(record, e);
    }
  }

  /** Returns the id under which a record is stored, or refuses the record, naming it. */
  public String storedIdOf(VectorRecord record) {
    try {
      checkDimension(record.dimension());
      return storedId(record.id());
    } catch (BackendException e) {
      throw naming(record, e);
    }
  }

  private static BackendException naming(VectorRecord record, BackendException refusal) {
    String message = "record " + Values.quote(record.id()) + ": " + refusal.getMessage();
    return new BackendException(refusal.kind(), message, refusal.status(), refusal.getCause());
  }

  private StoredRecord fresh(VectorRecord record, String id, @Nullable Row old) {
    Map<String, Object> fields = layout.seal(fields(record, id), Map.of());
    return new StoredRecord(id, record.vector(), fields, layout.textApart(record), old);
  }

  private StoredRecord replacing(VectorRecord record, VectorRecord before, Row old) {
    boolean sameText = record.text().equals(before.text());
    Map<String, Object> fields = new LinkedHashMap<>(old.fields());
    if (!sameText || !record.metadata().equals(before.metadata())) {
      if (!layout.fits(old, layout.read(old))) {
        return fresh(record, old.id(), old);
      }
      fields =
          layout.seal(
              Merge.of(layout.unseal(fields), fields(before, old.id()), fields(record, old.id())),
              fields);
    }
    // Where the text lies in a field, one that the adapter keeps apart is not shown, and stays.
    String text = sameText || layout.text() != null ? old.text() : layout.textApart(record);
    return new StoredRecord(old.id(), record.vector(), fields, text, old);
  }

  private Map<String, Object> fields(VectorRecord record, String id) {
    Map<String, Object> fields = layout.fields(record, id, traits, collection);
    if (!layout.isShared()) {
      TypeTags.addTo(fields, traits);
    }
    if (StoredIds.looksMapped(id) && traits.onlyIds() == null) {
      fields.put(Reserved.ID, record.id());
    }
    if (emulated != null) {
      fields.put(Reserved.NAMESPACE, emulated);
      fields.put(Reserved.SCOPED, true);
    }
    if (findings.passesForAFramework(record.metadata(), fields)) {
      fields.put(Reserved.ID, record.id());
    }
    return fields;
  }

  /** Returns whether a row belongs to this namespace. */
  public boolean owns(Row row) {
    return !emulates() || Objects.equals(row.fields().get(Reserved.NAMESPACE), emulated);
  }

  /** Returns the record that users see for a row. */
  public VectorRecord record(Row row) {
    return record(row, () -> {});
  }

  /**
   * Returns the record that users see for a row.
   *
   * @param ifPartial is run if writing that record as a new one would not give the same row
   */
  public VectorRecord record(Row row, Runnable ifPartial) {
    Layout.Content content = content(row);
    ShownValues values = new ShownValues(row.fields());
    Map<String, Object> metadata = metadata(content, values);
    if (values.leftOut()
        || row.extras() != null
        || findings.passesForAFramework(metadata, row.fields())
        || (layout.within() != null && !content.atTop())
        || (traits.numbers() == Traits.Numbers.BLURRED && values.hasUntaggedDecimal())) {
      ifPartial.run();
    }
    float[] vector = requireNonNullElse(row.vector(), new float[0]);
    return new VectorRecord(id(row), vector, metadata, content.text());
  }

  /** Returns the match that users see for a row. */
  public Match match(Row row, boolean withVector) {
    Layout.Content content = content(row);
    Map<String, Object> metadata = metadata(content, new ShownValues(row.fields()));
    return new Match(
        id(row),
        row.score(),
        new FrozenMap(metadata),
        content.text(),
        withVector ? row.vector() : null);
  }

  /** Returns the metadata that users see for a row, which is also what filters see. */
  public Map<String, Object> metadata(Row row) {
    return metadata(content(row), new ShownValues(row.fields()));
  }

  /** Returns the user's id for a row. */
  public static String id(Row row) {
    return row.fields().get(Reserved.ID) instanceof String original ? original : row.id();
  }

  /** Refuses a vector that does not fit the collection. */
  public void checkDimension(int length) {
    OptionalInt dimension = info.dimension();
    if (length == 0 || length != dimension.orElse(length)) {
      throw BackendException.invalid(
          "the vector has "
              + length
              + " dimensions"
              + (dimension.isPresent() ? ", but the collection has " + dimension.getAsInt() : ""));
    }
  }

  /** Returns a user's filter in normal form, or refuses it. */
  public Filter filter(Filter filter) {
    if (filter.equals(Filter.ALL)) {
      return filter;
    }
    Filter normal = Filters.normalise(filter);
    Filters.comparisons(normal).forEach(checks::comparison);
    return normal;
  }

  /**
   * Returns whether a filter's name may be meant as a stored field's, and has yet to be checked.
   */
  public boolean mayMislead(String name) {
    return layout.mayMislead(name) && !findings.confirmedNames().contains(name);
  }

  /** Returns the refusal of such a name. */
  public BackendException misleading(String name) {
    return BackendException.invalid(checks.misleading(name));
  }

  /** Returns the comparison that keeps a call inside an emulated namespace. */
  Optional<Comparison> ownRecords() {
    if (!emulates()) {
      return Optional.empty();
    }
    return Optional.of(
        emulated == null
            ? Comparison.of(Reserved.SCOPED, Filter.Operator.EQ, true, true)
            : Comparison.of(Reserved.NAMESPACE, Filter.Operator.EQ, emulated, false));
  }

  private Layout.Content content(Row row) {
    Layout.Content content = layout.read(row);
    findings.note(row, content);
    return content;
  }

  private Map<String, Object> metadata(Layout.Content content, ShownValues values) {
    boolean hasNoValues = layout.rules().contains(Rule.ONLY_STRINGS);
    Map<String, Object> metadata = new LinkedHashMap<>();
    for (Map.Entry<?, ?> field : content.metadata().entrySet()) {
      String name = (String) field.getKey();
      if (Reserved.isReserved(name) || (content.atTop() && layout.uses(name))) {
        continue;
      }
      String path = content.prefix().isEmpty() ? name : content.prefix() + name;
      Object value = values.of(path, field.getValue(), 0);
      if (value != null && !(hasNoValues && value.equals(Rule.NO_VALUE))) {
        metadata.put(name, value);
      }
    }
    return metadata;
  }

  private boolean emulates() {
    return traits.namespaces() == Traits.Namespaces.EMULATED;
  }

  private void checkNamespace(String name) {
    if (name.isEmpty() || name.length() > LONGEST_NAMESPACE || !name.equals(name.strip())) {
      throw BackendException.invalid(
          "a namespace has 1 to 255 characters and no white space at its ends, unlike "
              + Values.quote(name));
    }
    Values.text(name, () -> "The namespace " + Values.quote(name));
    if (traits.namespaces() == Traits.Namespaces.NONE) {
      throw BackendException.unsupported("this collection's layout cannot keep namespaces apart");
    }
    if (emulates() && !findings.allowsNamespaces()) {
      throw BackendException.unsupported(
          "another client made this collection, and would see the records of every namespace; if"
              + " none reads it, open it with FieldNames.of(Framework.NONE)");
    }
    if (name.equals(layout.namespace())) {
      throw BackendException.unsupported(
          Values.quote(name)
              + " is "
              + layout.framework().label()
              + "'s name for the default namespace");
    }
    if (!emulates()) {
      collection.checkNamespace(name);
    }
  }
}
