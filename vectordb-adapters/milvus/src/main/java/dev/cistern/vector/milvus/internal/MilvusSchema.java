package dev.cistern.vector.milvus.internal;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Trees;
import dev.cistern.vector.spi.Vectors;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a collection keeps each part of a record. Metadata goes to the declared field of its name,
 * or else into the JSON field {@code metadata}, or else into dynamic fields.
 *
 * @param text the declared field for the text, or null if it is stored like metadata
 * @param columns the declared fields that are metadata, by name
 * @param otherVectors the vector fields that are not in use, but for those that Milvus computes
 * @param declared the names of all declared fields
 * @param bag the JSON field {@code metadata}, whose keys are shown as top-level fields
 * @param partitioned whether partitions can be named, which a partition key forbids
 * @param own whether these are the very fields that this library makes
 * @param whyReadOnly why records cannot be written, or null if they can
 */
record MilvusSchema(
    Column id,
    Column vector,
    @Nullable Column text,
    Map<String, Column> columns,
    Map<String, Column> otherVectors,
    Set<String> declared,
    @Nullable Column bag,
    boolean dynamic,
    boolean partitioned,
    boolean own,
    @Nullable String whyReadOnly) {
  static final String BAG = "metadata";
  private static final String TEXT = "text";
  private static final int ID_BYTES = 512;
  private static final Set<String> OWN_FIELDS = Set.of("id", "vector", TEXT, BAG);

  /**
   * Returns the members of the request that creates a collection. This is a stored format. Metadata
   * is in a JSON field since Milvus keeps that byte for byte, but passes dynamic fields through
   * doubles.
   */
  static Map<String, Object> definition(int dimension, String metricType) {
    List<Map<String, Object>> fields =
        List.of(
            field("id", Column.STRING, Map.of("isPrimary", true), Map.of("max_length", ID_BYTES)),
            field("vector", "FloatVector", Map.of(), Map.of("dim", dimension)),
            field(TEXT, Column.STRING, Map.of("nullable", true), Map.of("max_length", 65_535)),
            field(BAG, Column.JSON, Map.of(), Map.of()));
    return Map.of(
        "schema",
        Map.of("autoId", false, "enableDynamicField", false, "fields", fields),
        "indexParams",
        List.of(Map.of("fieldName", "vector", "indexName", "vector", "metricType", metricType)),
        "params",
        Map.of("consistencyLevel", "Strong"));
  }

  /** Reads the reply to {@code collections/describe}. */
  static MilvusSchema of(JsonElement description, FieldNames names) {
    Map<String, Column> columns = new LinkedHashMap<>();
    Map<String, Column> vectors = new LinkedHashMap<>();
    Set<String> declared = new HashSet<>();
    Column id = null;
    boolean partitioned = true;
    for (JsonObject field : Trees.objects(description, "fields")) {
      Column column = Column.of(field);
      declared.add(column.name());
      partitioned &= !Trees.flag(field, "partitionKey");
      if (Trees.flag(field, "primaryKey")) {
        id = column;
      } else if (!column.type().endsWith("Vector")) {
        columns.put(column.name(), column);
      } else if (column.type().equals("FloatVector") || !Trees.flag(field, "isFunctionOutput")) {
        vectors.put(column.name(), column);
      }
    }
    if (id == null) {
      throw BackendException.badResponse("the collection has no primary key");
    }
    List<String> dense =
        vectors.values().stream()
            .filter(it -> it.type().equals("FloatVector"))
            .map(Column::name)
            .toList();
    Column vector = Objects.requireNonNull(vectors.remove(Vectors.choose(dense, names)));
    vectors.values().removeIf(other -> !other.required() && !other.nullable());
    Column bag = take(columns, BAG, Column.JSON);
    Column text =
        take(columns, names.text().orElse(bag != null ? TEXT : Reserved.TEXT), Column.STRING);
    if (bag != null && names.metadata().isPresent()) { // the core then looks inside the named one
      columns.put(BAG, bag);
      bag = null;
    }
    boolean dynamic = Trees.flag(description, "enableDynamicField");
    // LangChain4j's fields differ only in the length of the id.
    boolean own = declared.equals(OWN_FIELDS) && id.size() == ID_BYTES && bag != null && !dynamic;
    return new MilvusSchema(
        id,
        vector,
        text,
        columns,
        vectors,
        declared,
        bag,
        dynamic,
        partitioned,
        own,
        whyReadOnly(description));
  }

  /** Returns what tells the frameworks' collections apart. */
  Set<String> marks() {
    Set<String> marks = new HashSet<>(declared);
    marks.remove("dynamic");
    marks.addAll(List.of("id:" + id.name(), "id-length:" + id.size(), "vector:" + vector.name()));
    if (dynamic) {
      marks.add("dynamic");
    }
    return marks;
  }

  /**
   * Returns the JSON fields that can hold a key which is not declared. The first hides the other.
   */
  List<Column> containers() {
    if (bag != null) {
      return dynamic ? List.of(bag, Column.DYNAMIC) : List.of(bag);
    }
    return dynamic ? List.of(Column.DYNAMIC) : List.of();
  }

  /** Returns the fields to ask for. A wildcard would also bring every vector. */
  List<String> outputFields(Parts parts) {
    List<String> names = new ArrayList<>(List.of(id.name()));
    switch (parts) {
      case IDS -> {
        return names;
      }
      case WHOLE -> names.add(vector.name());
      case REPLACED -> names.addAll(otherVectors.keySet());
      case FIELDS -> {}
    }
    if (text != null) {
      names.add(text.name());
    }
    names.addAll(columns.keySet());
    containers().forEach(container -> names.add(container.name()));
    return names;
  }

  Object idValue(String stored) {
    return id.isInteger() ? Long.valueOf(stored) : stored;
  }

  String idIn(List<String> ids) {
    return id.name() + " in " + Expressions.list(ids.stream().map(this::idValue).toList());
  }

  /** Returns an expression that every row matches, where an empty one is not taken. */
  String anyId() {
    return id.name() + (id.isInteger() ? " <= " + Long.MAX_VALUE : " >= \"\"");
  }

  private static @Nullable String whyReadOnly(JsonElement description) {
    if (Trees.flag(description, "autoId")) {
      return "Milvus chooses this collection's ids (autoID)";
    }
    return Trees.objects(description, "structFields").isEmpty()
        ? null
        : "an upsert would erase the collection's arrays of structs";
  }

  private static @Nullable Column take(Map<String, Column> columns, String name, String type) {
    Column column = columns.get(name);
    return column != null && !column.array() && column.type().equals(type)
        ? columns.remove(name)
        : null;
  }

  private static Map<String, Object> field(
      String name, String type, Map<String, Object> flags, Map<String, Object> parameters) {
    Map<String, Object> field = new LinkedHashMap<>(Map.of("fieldName", name, "dataType", type));
    field.putAll(flags);
    if (!parameters.isEmpty()) {
      field.put("elementTypeParams", parameters);
    }
    return field;
  }
}
