package dev.cistern.vector.qdrant.internal;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;

/** Reads the parts of a collection's description, in which any setting may be absent or null. */
final class Descriptions {
  private Descriptions() {}

  static JsonObject child(JsonObject parent, String name) {
    return parent.get(name) instanceof JsonObject child ? child : new JsonObject();
  }

  static boolean is(JsonObject settings, String name, boolean value) {
    return new JsonPrimitive(value).equals(settings.get(name));
  }

  static String text(JsonObject settings, String name, String otherwise) {
    return settings.get(name) instanceof JsonPrimitive text ? text.getAsString() : otherwise;
  }

  static int positive(JsonObject settings, String name, int otherwise) {
    return settings.get(name) instanceof JsonPrimitive number
        ? (int) Math.max(1, number.getAsDouble())
        : otherwise;
  }
}
