package dev.cistern.vector.weaviate.internal;

import com.google.gson.JsonPrimitive;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.StoredRecord;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Adds the properties and tenants that records need before they are written. */
record SchemaGrowth(LiveSchema live, String textKey) {
  /**
   * Adds each missing property, before the server's auto-schema would guess a type and tokenise by
   * words. Reading the schema first also keeps a write from bringing a dropped class back.
   */
  void prepare(Session session, Scope scope, List<StoredRecord> records) {
    ClassSchema schema = live.refresh(session);
    for (List<Property> missing = missing(schema, records); !missing.isEmpty(); ) {
      for (Property property : missing) {
        create(session, "properties", property.definition());
      }
      // Another client may have added some of them first, with other types.
      schema = live.refresh(session);
      List<Property> still = missing(schema, records);
      if (still.equals(missing)) {
        throw BackendException.badResponse("the server did not add " + still.get(0).name());
      }
      missing = still;
    }
    String tenant = schema.tenant(scope);
    if (tenant != null && !schema.createsTenants()) {
      Request find = Request.get("v1", "schema", schema.name(), "tenants", tenant);
      if (session.sendIfFound(find, JsonIn::tree).isEmpty()) {
        create(session, "tenants", List.of(Map.of("name", tenant)));
      }
    }
  }

  /** Returns a field's property, or a likely one if the record is only being measured as yet. */
  Property propertyFor(ClassSchema schema, String key, Object value) {
    Property property = schema.byKey().get(key);
    return property == null ? propose(key, value, schema.byName().values()) : property;
  }

  /** Returns the properties to add, or refuses a record that a property's type would change. */
  private List<Property> missing(ClassSchema schema, List<StoredRecord> records) {
    Map<String, Property> added = new LinkedHashMap<>();
    for (StoredRecord record : records) {
      for (Map.Entry<String, Object> field : schema.storedFields(record).entrySet()) {
        String key = field.getKey();
        Property property = schema.byKey().getOrDefault(key, added.get(key));
        if (property == null) {
          List<Property> taken =
              Stream.concat(schema.byName().values().stream(), added.values().stream()).toList();
          property = propose(key, field.getValue(), taken);
          added.put(key, property);
        }
        if (property.name().length() > Property.LONGEST_NAME) {
          throw refusal(record, key, "has too long a name");
        }
        if (!property.holds(field.getValue())) {
          throw refusal(
              record,
              key,
              "has the fixed type " + property.dataType() + ", and cannot keep its value");
        }
      }
    }
    return List.copyOf(added.values());
  }

  private Property propose(String key, Object value, Collection<Property> taken) {
    // Two properties' names cannot differ in case alone.
    boolean plain =
        Property.isPlainName(key) && taken.stream().noneMatch(p -> p.name().equalsIgnoreCase(key));
    boolean filterable = !Reserved.isReserved(key) && !key.equals(textKey);
    return Property.forValue(plain ? key : Property.encodedName(key), value, filterable);
  }

  private void create(Session session, String part, Object definition) {
    try {
      session.send(
          Request.post("v1", "schema", live.get().name(), part).body(out -> out.value(definition)));
    } catch (BackendException e) {
      if (e.kind() != Kind.EXISTS) {
        throw e;
      }
    }
  }

  private static BackendException refusal(StoredRecord record, String key, String why) {
    Object id = record.fields().getOrDefault(Reserved.ID, record.id());
    return BackendException.unsupported(
        "record "
            + new JsonPrimitive(id.toString())
            + ": field "
            + new JsonPrimitive(key)
            + " "
            + why);
  }
}
