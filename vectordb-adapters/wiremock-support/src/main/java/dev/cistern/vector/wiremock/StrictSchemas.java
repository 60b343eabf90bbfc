package dev.cistern.vector.wiremock;

import java.util.HashSet;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Rewrites the schemas of an API description as JSON Schema draft 4 that says what its vendor
 * meant. Taken literally, the descriptions accept almost anything:
 *
 * <ul>
 *   <li>Pinecone writes array sizes as {@code maxLength} and choices as {@code x-enum}, which
 *       validators ignore;
 *   <li>objects are open, so a misspelt optional field passes.
 * </ul>
 */
final class StrictSchemas {
  private final JsonNode document;

  private final Set<String> visited = new HashSet<>();

  StrictSchemas(JsonNode document) {
    this.document = document;
  }

  /** Tightens in place the schema at a {@code #/...} reference, and all that it refers to. */
  void tighten(String reference) {
    if (visited.add(reference)) {
      tighten(document.at(reference.substring(1)), true);
    }
  }

  private void tighten(JsonNode node, boolean close) {
    if (!(node instanceof ObjectNode schema)) {
      return;
    }
    if (schema.has("$ref")) {
      tighten(schema.path("$ref").asString());
      return;
    }
    schema.path("properties").forEach(property -> tighten(property, true));
    tighten(schema.path("items"), true);
    tighten(schema.path("additionalProperties"), true);
    schema.path("anyOf").forEach(alternative -> tighten(alternative, !schema.has("properties")));
    schema.path("oneOf").forEach(alternative -> tighten(alternative, !schema.has("properties")));

    boolean composed = schema.has("anyOf") || schema.has("oneOf");
    if (close && !composed && schema.has("properties") && !schema.has("additionalProperties")) {
      schema.put("additionalProperties", false);
    }
    rename(schema, "x-enum", "enum");
    String type = schema.path("type").asString("");
    if (type.equals("array")) {
      rename(schema, "minLength", "minItems");
      rename(schema, "maxLength", "maxItems");
    }
    if (schema.path("nullable").asBoolean(false) && !type.isEmpty()) {
      schema.putArray("type").add(type).add("null");
    }
  }

  private static void rename(ObjectNode schema, String from, String to) {
    if (schema.has(from)) {
      schema.set(to, schema.remove(from));
    }
  }
}
