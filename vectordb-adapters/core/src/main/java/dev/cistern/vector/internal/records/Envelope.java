package dev.cistern.vector.internal.records;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonToken;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.JsonIn;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A string of JSON from which a framework reads a record's metadata. The framework filters on
 * copies of the values beside it, so a write has to keep both current.
 */
enum Envelope {
  /** LlamaIndex's node, with a copy of every value under its own name. */
  NODE(Envelope.NODE_FIELD),
  /** The same where the node also holds the text. */
  NODE_WITH_TEXT(Envelope.NODE_FIELD),
  /** Spring AI's metadata, with copies of those values that the schema has a {@code meta_} for. */
  METADATA("metadata");

  static final String NODE_FIELD = "_node_content";
  static final String COPY_PREFIX = "meta_";

  private static final List<String> SOURCE_IDS = List.of("document_id", "doc_id", "ref_doc_id");
  private static final String NODE_TYPE = "_node_type";

  final String field;

  Envelope(String field) {
    this.field = field;
  }

  /** Returns whether a top-level name beside the envelope is the framework's own. */
  boolean owns(String name) {
    return name.equals(field)
        || (this == METADATA
            ? name.startsWith(COPY_PREFIX)
            : name.equals(NODE_TYPE) || SOURCE_IDS.contains(name));
  }

  /** Returns whether every record has a copy of this field for the server to filter on. */
  boolean copies(String name) {
    return this != METADATA && !owns(name);
  }

  /** Returns the envelope among some fields, unless there is none that can be read. */
  Optional<Map<String, Object>> open(Map<?, ?> fields) {
    if (!(fields.get(field) instanceof String json)) {
      return Optional.empty();
    }
    try {
      JsonIn in = JsonIn.of(json.isBlank() ? "{}" : json);
      in.setStrictness(Strictness.LENIENT); // Python writes NaN
      return in.peek() == JsonToken.BEGIN_OBJECT ? Optional.of(in.nextFields()) : Optional.empty();
    } catch (IOException notJson) {
      return Optional.empty();
    }
  }

  Map<?, ?> metadata(Map<String, Object> opened) {
    if (this == METADATA) {
      return opened;
    }
    return opened.get("metadata") instanceof Map<?, ?> metadata ? metadata : Map.of();
  }

  static @Nullable Object text(Map<String, Object> node) {
    return !node.containsKey("text") && node.get("text_resource") instanceof Map<?, ?> resource
        ? resource.get("text")
        : node.get("text");
  }

  /** Returns the fields that hold a record, with the envelope still as a map. */
  Map<String, Object> fill(
      String id,
      Map<String, Object> metadata,
      @Nullable String text,
      Set<String> schema,
      BackendCollection<?> collection) {
    Map<String, Object> fields = new LinkedHashMap<>();
    if (this == METADATA) {

      metadata.forEach(
          (name, value) -> {
            if (schema.contains(COPY_PREFIX + name)) {
              fields.put(COPY_PREFIX + name, value);
            }
          });
      fields.put(field, metadata);
      return fields;
    }
    Map<String, Object> node = new LinkedHashMap<>();
    node.put("id_", id);
    node.put("metadata", metadata);
    node.put("text", this == NODE_WITH_TEXT && text != null ? text : "");
    if (this == NODE_WITH_TEXT) { // where the newer kinds of node look
      node.put("text_resource", Map.of("text", requireNonNullElse(text, "")));
    }
    metadata.forEach(
        (name, value) -> {
          String copy = collection.copyName(name);
          fields.put(copy, metadata.getOrDefault(copy, value));
        });
    fields.put(field, node);
    fields.put(NODE_TYPE, "TextNode");
    SOURCE_IDS.forEach(name -> fields.put(name, "None")); // its word for a node without a source
    return fields;
  }
}
