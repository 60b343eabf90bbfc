package dev.cistern.vector.weaviate.internal;

import static dev.cistern.vector.weaviate.internal.WeaviateErrors.ifPermitted;

import com.google.gson.JsonElement;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.Batch;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.FilterTranslator;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Purpose;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Search;
import dev.cistern.vector.spi.Selection;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.StoredRecord;
import dev.cistern.vector.spi.Traits;
import dev.cistern.vector.spi.Trees;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The operations on one Weaviate class, in which each namespace is a tenant. */
record WeaviateCollection(CollectionInfo info, WeaviateSchema schema)
    implements BackendCollection<Condition> {
  private static final int TENANTS_TO_LOOK_AT = 3;

  @Override
  public Traits traits() {
    PropertySet properties = schema.properties();
    return Traits.builder()
        .identity(List.of(schema.name(), schema.vector(), schema.multiTenant()))
        .description(schema)
        .vectorField(schema.vector())
        .schemaMarks(marks())
        .origin(schema.isOwn() ? Traits.Origin.OWN : Traits.Origin.OTHER)
        .keptIds(Traits::isCanonicalUuid)
        .namespaces(schema.multiTenant() ? Traits.Namespaces.NATIVE : Traits.Namespaces.NONE)
        .textField(Reserved.TEXT)
        .numbers(
            Traits.Numbers.AS_DOUBLES,
            key -> Optional.ofNullable(properties.find(key)).filter(it -> it.is("int")).isEmpty())
        .keepsInstants(true)
        .readsBeforeWriting(!schema.isOwn() || schema.hasOtherVectors() || properties.hidesValues())
        .rereadsBeforeWriting(true) // or a write would bring a dropped class back
        .flushes(!schema.replicated()) // a flush cannot make up for replicas that missed a write
        .build();
  }

  private Set<String> marks() {
    Set<String> marks = new HashSet<>(schema.properties().byName().keySet());
    Property metadata = schema.properties().find("metadata");
    if (metadata != null) {
      marks.add(metadata.dataType() + ":metadata");
    }
    return marks;
  }

  @Override
  public String copyName(String field) {
    return Character.toLowerCase(field.charAt(0)) + field.substring(1);
  }

  @Override
  public boolean knows(Field field) {
    return new WeaviateFilters(schema.properties(), false, false, null, List.of()).knows(field);
  }

  /** An inactive tenant is left alone, since reading it would fail or load it. */
  @Override
  public List<String> someNamespaces(Session session) {
    Request request = Request.get("v1", "schema", schema.name(), "tenants");
    return schema.multiTenant()
        ? ifPermitted(() -> session.send(request, WeaviateCollection::active)).orElse(List.of())
        : List.of();
  }

  /** The list has no pages, and may be very long. */
  private static List<String> active(JsonIn tenants) throws IOException {
    List<String> names = new ArrayList<>();
    tenants.beginArray();
    while (tenants.hasNext() && names.size() < TENANTS_TO_LOOK_AT) {
      JsonElement tenant = tenants.tree();
      if (Trees.string(tenant, "activityStatus").matches("HOT|ACTIVE")) {
        names.add(Trees.string(tenant, "name"));
      }
    }
    return names;
  }

  @Override
  public boolean prepare(Session session, Scope scope, List<StoredRecord> records) {
    return new SchemaGrowth(session, schema, scope).prepare(records);
  }

  @Override
  public void encode(Scope scope, StoredRecord record, JsonOut out) {
    out.raw(new WeaviateRecords(schema, scope).encode(record));
  }

  @Override
  public Map<String, String> upsert(Session session, Scope scope, Batch batch) {
    Map<String, String> refused = new HashMap<>();
    new WeaviateRecords(schema, scope)
        .send(session, batch.encoded())
        .forEach((place, reason) -> refused.put(batch.records().get(place).id(), reason));
    if (scope.immediate() && refused.size() < batch.records().size()) {
      flush(session, scope);
    }
    return refused;
  }

  @Override
  public void flush(Session session, Scope scope) {
    new Indexing(session, schema, scope).awaitEarlierWrites();
  }

  @Override
  public List<Row> fetch(Session session, Scope scope, List<String> ids, Parts parts) {
    return new ObjectReader(session, schema, scope).byIds(ids, parts);
  }

  @Override
  public void delete(Session session, Scope scope, List<String> ids) {
    deleteWhere(session, scope, Condition.idIn(ids));
  }

  @Override
  public void deleteAmong(Session session, Scope scope, List<String> ids, Clause<Condition> where) {
    deleteWhere(session, scope, Condition.idIn(ids).and(where));
  }

  @Override
  public FilterTranslator<Condition> filters(Session session, Scope scope, Purpose purpose) {
    boolean toDelete = purpose == Purpose.DELETE;
    // For a delete, the word of one replica is not enough.
    IndexAudit audit =
        purpose == Purpose.SEARCH || (toDelete && schema.replicated())
            ? null
            : new IndexAudit(new ObjectReader(session, schema, scope), new HashMap<>());
    return new WeaviateFilters(
        schema.properties(), scope.use() == Scope.Use.COPIES, toDelete, audit, List.of());
  }

  @Override
  public boolean catchUp(Session session, Scope scope, Selection<Condition> selection) {
    // Every version of an object meets "everything", so it does not matter which one is judged.
    boolean needed = schema.writesToAll(scope) && !selection.sure().isEverything();
    if (needed) {
      new Replicas(session, schema, scope).agreeOn(selection.possible());
    }
    return needed;
  }

  @Override
  public void deleteWhere(Session session, Scope scope, Clause<Condition> where) {
    new ObjectDeleter(session, schema, scope).delete(where);
  }

  @Override
  public OptionalLong count(Session session, Scope scope, Clause<Condition> where) {
    return OptionalLong.of(new ObjectReader(session, schema, scope).count(where));
  }

  @Override
  public List<List<Row>> search(Session session, Scope scope, List<Search<Condition>> searches) {
    return List.of(new ObjectReader(session, schema, scope).nearest(searches.get(0)));
  }

  @Override
  public Page scan(
      Session session,
      Scope scope,
      Clause<Condition> where,
      @Nullable Object cursor,
      int size,
      Parts parts) {
    List<Row> rows =
        new ObjectReader(session, schema, scope).page(where, (String) cursor, size, parts);
    return new Page(rows, rows.isEmpty() ? null : rows.get(rows.size() - 1).id());
  }
}
