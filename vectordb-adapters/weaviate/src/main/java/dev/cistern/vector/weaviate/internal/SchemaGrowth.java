package dev.cistern.vector.weaviate.internal;

import com.google.gson.JsonElement;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.StoredRecord;
import dev.cistern.vector.spi.Traits;
import dev.cistern.vector.spi.Trees;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Adds the properties and tenants that records need before they are written. */
record SchemaGrowth(Session session, WeaviateSchema schema, Scope scope) {
  /**
   * Adds each missing property, before the server's auto-schema would guess a type from a value.
   *
   * @return whether there was any. Another client may have added it first, with another type.
   */
  boolean prepare(List<StoredRecord> records) {
    PropertySet known = schema.properties();
    PropertySet needed = known;
    Set<String> guessed = new HashSet<>();
    for (StoredRecord record : records) {
      needed = new SchemaFit(schema, scope.use(), record, guessed).grow(needed);
    }
    String tenant = schema.tenant(scope);
    if (tenant != null && !schema.createsTenants()) {
      Request find = Request.get("v1", "schema", schema.name(), "tenants", tenant);
      if (session.sendIfFound(find, JsonIn::tree).isEmpty()) {
        create("tenants", List.of(Map.of("name", tenant)));
      }
    }
    if (needed.equals(known)) {
      return false;
    }
    for (Property property : needed.sorted()) {
      Property before = known.byName().get(property.name());
      if (before == null) {
        create("properties", property.definition());
      } else if (!before.equals(property)) {
        addNested(before, property);
      }
    }
    return true;
  }

  /**
   * Only the auto-schema can add to an object's properties, and from a real record it would make a
   * {@code uuid} of a checksum. So it is shown a value of just the wanted type for each, in an
   * object that the server then refuses for having an unknown vector.
   */
  private void addNested(Property before, Property wanted) {
    WeaviateRecords writer = new WeaviateRecords(schema, scope);
    byte[] example =
        writer.encode(
            Traits.mappedId(Reserved.PREFIX + "example"),
            Map.of(wanted.name(), example(wanted)),
            List.of(StoredVector.of("not a name", new float[1])));
    Map<Integer, String> unused = writer.send(session, List.of(example));
    JsonElement now = session.send(Request.get("v1", "schema", schema.name()));
    if (PropertySet.of(Trees.objects(now, "properties"), schema.isOwn()).all().contains(before)) {
      throw BackendException.unsupported(
          PropertySet.key(wanted.name()),
          "has a key that is new to its property, which the server adds only with"
              + " AUTOSCHEMA_ENABLED, for a user who may change the schema");
    }
  }

  private static Object example(Property property) {
    Map<String, Object> nested = new TreeMap<>();
    property.nested().all().forEach(inner -> nested.put(inner.name(), example(inner)));
    Object value =
        switch (property.type()) {
          case "object" -> nested;
          case "number" -> 0.5;
          case "boolean" -> true;
          case "date" -> Instant.EPOCH.toString();
          default -> "text";
        };
    return property.isList() ? List.of(value) : value;
  }

  private void create(String part, Object definition) {
    Request request =
        Request.post("v1", "schema", schema.name(), part).body(out -> out.value(definition));
    var unused =
        BackendException.emptyIf(e -> e.kind() == Kind.EXISTS, () -> session.send(request));
  }
}
