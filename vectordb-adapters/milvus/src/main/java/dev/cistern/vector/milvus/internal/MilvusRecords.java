package dev.cistern.vector.milvus.internal;

import com.google.gson.JsonNull;
import com.google.gson.stream.JsonToken;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.StoredRecord;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Converts between records and Milvus's flat rows. */
record MilvusRecords(MilvusSchema schema, Metric metric) {

  static final String SCORE = "distance";
  private static final int MAX_JSON_BYTES = 65_536;

  /**
   * What a row has beyond the fields that are shown.
   *
   * @param members other vectors, and whatever else goes back at the top of the row
   * @param inBag the keys of the bag that a declared field of the same name hides
   * @param dynamic the shown fields that are dynamic ones although there is a bag
   */
  private record Kept(Map<String, Object> members, Map<String, Object> inBag, Set<String> dynamic) {
    static final Kept NOTHING = new Kept(Map.of(), Map.of(), Set.of());

    static Kept of(StoredRecord record) {
      return record.oldExtras(Kept.class).orElse(NOTHING);
    }
  }

  /** Refuses a record that would not come back as it is. */
  void check(StoredRecord record) {
    if (schema.whyReadOnly() != null) {
      throw BackendException.unsupported("it cannot be written, as " + schema.whyReadOnly());
    }
    if (!schema.id().isInteger() && !schema.id().fits(record.id())) {
      throw BackendException.unsupported(
          "the ids of this collection have at most " + schema.id().size() + " bytes");
    }
    if (schema.text() != null) {
      schema.text().check(record.text());
    }
    schema.columns().forEach((name, column) -> column.check(record.fields().get(name)));
    Kept kept = Kept.of(record);
    for (Column other : schema.otherVectors().values()) {
      if (other.required() && !kept.members().containsKey(other.name())) {
        throw BackendException.unsupported(
            "a new row needs a second vector, \"" + other.name() + "\"");
      }
    }
    if (kept.members().getOrDefault(MilvusSchema.BAG, JsonNull.INSTANCE) != JsonNull.INSTANCE) {
      throw BackendException.unsupported("its field \"metadata\" holds something other than a map");
    }
    if (!schema.own()) {
      record.fields().keySet().stream()
          .filter(name -> !schema.columns().containsKey(name) && !goesInBag(name, kept))
          .forEach(name -> checkDynamic(name, record));
    }
    if (record.jsonBytesWithoutVector() > MAX_JSON_BYTES / 4) {
      checkSize(members(record));
    }
  }

  void write(StoredRecord record, JsonOut out) throws IOException {
    out.beginObject()
        .field(schema.id().name(), schema.idValue(record.id()))
        .field(schema.vector().name(), record.vector());
    if (schema.text() != null) {
      out.field(schema.text().name(), record.text());
    }
    out.fields(members(record)).endObject();
  }

  /**
   * Reads a row.
   *
   * @param scored whether it is a search's, where the score replaces any field of its name
   */
  Row read(JsonIn in, boolean scored) throws IOException {
    String id = null;
    String text = null;
    float[] vector = null;
    double score = scored ? Double.NaN : 0;
    Map<String, Object> bag = null;
    Map<String, Object> top = new LinkedHashMap<>();
    in.beginObject();
    while (in.hasNext()) {
      String name = in.nextName();
      if (in.peek() == JsonToken.NULL && schema.declared().contains(name)) {
        in.nextNull();
      } else if (name.equals(schema.id().name())) {
        id = in.nextString();
      } else if (scored && name.equals(SCORE)) {
        score = in.nextDouble();
      } else if (name.equals(schema.vector().name())) {
        vector = in.nextFloats();
      } else if (schema.text() != null && name.equals(schema.text().name())) {
        text = in.nextString();
      } else if (schema.bag() != null && name.equals(MilvusSchema.BAG)) {
        // Before 3.0.1 a JSON field comes as a string.
        JsonIn json = in.peek() == JsonToken.STRING ? JsonIn.of(in.nextString()) : in;
        if (json.peek() == JsonToken.BEGIN_OBJECT) {
          bag = json.nextFields();
        } else if (!json.skipNull()) {
          top.put(name, json.nextField());
        }
      } else {
        Column column = schema.columns().get(name);
        Object value = column == null ? in.nextField() : column.read(in);
        // A dynamic field has passed through a double, and would be stored as 0 with these digits.
        top.put(name, value instanceof BigDecimal wide ? (Object) wide.doubleValue() : value);
      }
    }
    in.endObject();
    if (id == null || Double.isNaN(score)) {
      throw BackendException.badResponse("a row has no " + (id == null ? "id" : SCORE));
    }
    // Older releases add the primary key to a search's rows as "id", whatever its name.
    if (scored && !schema.declared().contains("id") && id.equals(String.valueOf(top.get("id")))) {
      top.remove("id");
    }
    double closeness = metric == Metric.EUCLIDEAN ? Row.scoreOfSquaredDistance(score) : score;
    if (bag != null && top.isEmpty() && schema.columns().isEmpty()) {
      return new Row(id, closeness, vector, bag, text);
    }
    Map<String, Object> fields = bag == null ? new LinkedHashMap<>() : bag;
    Kept kept = merge(top, fields, bag == null);
    return new Row(id, closeness, vector, fields, text, kept.equals(Kept.NOTHING) ? null : kept);
  }

  /** Adds a row's members to the keys of its bag, and returns what cannot be shown among them. */
  private Kept merge(Map<String, Object> top, Map<String, Object> fields, boolean bagIsNull) {
    Kept kept = new Kept(new LinkedHashMap<>(), new LinkedHashMap<>(), new HashSet<>());
    if (bagIsNull && schema.bag() != null && schema.bag().nullable()) {
      kept.members().put(MilvusSchema.BAG, JsonNull.INSTANCE);
    }
    for (String name : schema.columns().keySet()) {
      Optional.ofNullable(fields.remove(name)).ifPresent(it -> kept.inBag().put(name, it));
    }
    top.forEach(
        (name, value) -> {
          if (schema.columns().containsKey(name)) {
            fields.put(name, value);
          } else if (schema.declared().contains(name) || fields.putIfAbsent(name, value) != null) {
            kept.members().put(name, value);
          } else if (schema.bag() != null) {
            kept.dynamic().add(name);
          }
        });
    return kept;
  }

  /** Returns a row's members other than its id, vector and text. */
  private Map<String, Object> members(StoredRecord record) {
    if (schema.own() && schema.columns().isEmpty()) {
      return Map.of(MilvusSchema.BAG, record.fields());
    }
    Kept kept = Kept.of(record);
    Map<String, Object> members = new LinkedHashMap<>(kept.members());
    Map<String, Object> bag = new LinkedHashMap<>(kept.inBag());
    record.fields().forEach((name, it) -> (goesInBag(name, kept) ? bag : members).put(name, it));
    if (schema.bag() != null && !(bag.isEmpty() && members.containsKey(MilvusSchema.BAG))) {
      members.put(MilvusSchema.BAG, bag);
    }
    return members;
  }

  private boolean goesInBag(String name, Kept kept) {
    return schema.bag() != null
        && !schema.columns().containsKey(name)
        && !kept.dynamic().contains(name);
  }

  private void checkSize(Map<String, Object> members) {
    Map<String, Object> dynamic = new HashMap<>(members);
    dynamic.keySet().removeAll(schema.declared());
    Object json = schema.bag() == null ? dynamic : members.get(MilvusSchema.BAG);
    long bytes = JsonOut.encode(out -> out.value(json)).size();
    if (bytes > MAX_JSON_BYTES) {
      throw BackendException.unsupported(
          "its metadata takes " + bytes + " bytes, above Milvus's limit of " + MAX_JSON_BYTES);
    }
  }

  private void checkDynamic(String name, StoredRecord record) {
    if (!schema.dynamic()) {
      throw BackendException.unsupported(
          switch (name) {
            case Reserved.TEXT -> "it has text; name its field with FieldNames.withText";
            case Reserved.ID -> "its id does not fit, and no field could keep the original";
            default -> "the collection has no field \"" + name + "\", and no dynamic fields";
          });
    }
    if (name.equals(SCORE)) {
      throw BackendException.unsupported(name, "would be overwritten by the score in each search");
    }
    if (name.equals(Column.DYNAMIC.name()) || schema.declared().contains(name)) {
      throw BackendException.unsupported(name, "has another use in the collection");
    }
    if (record.fields().get(name) instanceof JsonNull) {
      throw BackendException.unsupported(
          name, "holds a null, which an upsert would drop; delete the record first to accept that");
    }
    // A double that was read back as a long is listed, itself or by its list, and loses nothing.
    List<?> doubles = record.fields().get(Reserved.DOUBLES) instanceof List<?> it ? it : List.of();
    record.forEachNumber(
        name,
        (path, number) -> {
          if (Decimals.isWideLong(number)
              && !doubles.contains(path)
              && !doubles.contains(path.replaceFirst("\\.\\d+$", ""))) {
            throw BackendException.unsupported(
                name, "has a long beyond 2^53, which a dynamic field would round");
          }
        });
  }
}
