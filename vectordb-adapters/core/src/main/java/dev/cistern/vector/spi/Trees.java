package dev.cistern.vector.spi;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads small replies, in which any member may be absent or null. */
public final class Trees {
  private Trees() {}

  /** Returns what is at a path of members, or JSON null. */
  public static JsonElement at(@Nullable JsonElement tree, String... path) {
    JsonElement at = tree;
    for (String name : path) {
      at = at instanceof JsonObject object ? object.get(name) : null;
    }
    return at == null ? JsonNull.INSTANCE : at;
  }

  /** Returns the object at a path, or an empty one. */
  public static JsonObject object(@Nullable JsonElement tree, String... path) {
    return at(tree, path) instanceof JsonObject object ? object : new JsonObject();
  }

  /** Returns the objects in the array at a path, or none. */
  public static List<JsonObject> objects(@Nullable JsonElement tree, String... path) {
    return at(tree, path) instanceof JsonArray array
        ? array.asList().stream().map(JsonElement::getAsJsonObject).toList()
        : List.of();
  }

  /** Returns the scalar at a path as text, or an empty string. */
  public static String string(@Nullable JsonElement tree, String... path) {
    return at(tree, path) instanceof JsonPrimitive value ? value.getAsString() : "";
  }

  /** Returns whether a path holds true. */
  public static boolean flag(@Nullable JsonElement tree, String... path) {
    return string(tree, path).equals("true");
  }

  /** Returns the number at a path, or 0. */
  public static long number(@Nullable JsonElement tree, String... path) {
    return at(tree, path) instanceof JsonPrimitive value ? value.getAsLong() : 0;
  }
}
