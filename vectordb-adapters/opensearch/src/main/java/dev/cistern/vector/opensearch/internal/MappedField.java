package dev.cistern.vector.opensearch.internal;

import com.google.gson.JsonObject;
import dev.cistern.vector.spi.Trees;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One entry of an index's mapping.
 *
 * @param name has dots where objects nest, and is empty for the mapping's root
 * @param dynamic what the server does with unmapped fields here, as set or inherited
 * @param nestedIn the innermost field of the type {@code nested} around it
 */
record MappedField(String name, JsonObject mapping, String dynamic, @Nullable String nestedIn) {
  /** The integer types, each with the least size that it cannot hold. */
  static final Map<String, Double> INTEGERS =
      Map.of("byte", 0x1p7, "short", 0x1p15, "integer", 0x1p31, "long", 0x1p63);

  /** The same for floating-point types. */
  static final Map<String, Double> FRACTIONS =
      Map.of("half_float", 65_520.0, "float", 3.4028235e38, "double", Double.POSITIVE_INFINITY);

  MappedField child(String key, JsonObject child) {
    String own = Trees.string(child, "dynamic");
    return new MappedField(
        name.isEmpty() ? key : name + "." + key,
        child,
        own.isEmpty() ? dynamic : own,
        type().equals("nested") ? name : nestedIn);
  }

  String type() {
    return has("type") ? get("type") : "object";
  }

  boolean has(String parameter) {
    return mapping.has(parameter);
  }

  String get(String... parameter) {
    return Trees.string(mapping, parameter);
  }

  /** Returns whether it holds objects whose fields are mapped one by one. */
  boolean hasProperties() {
    return (type().equals("object") || type().equals("nested")) && !get("enabled").equals("false");
  }

  /** Returns whether the server leaves fields unindexed here until somebody maps them. */
  boolean ignoresUnmapped() {
    return dynamic.startsWith("false");
  }
}
