package dev.cistern.vector.spi;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.cistern.vector.spi.BackendException.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A reply with a status outside the 200s.
 *
 * @param body the start of the body, which may be empty or not JSON
 */
public record ErrorReply(int status, String body) {
  /** Returns the body as a JSON object, which is empty if the body is something else. */
  public JsonObject json() {
    try {
      return JsonParser.parseString(body) instanceof JsonObject object ? object : new JsonObject();
    } catch (JsonParseException notJson) {
      return new JsonObject();
    }
  }

  /** Returns the server's message from where vendors usually put it, or else the body. */
  public String message() {
    return requireNonNullElse(messageIn(json()), body.strip());
  }

  /** Returns what the status usually means. */
  public Kind kind() {
    return switch (status) {
      case 401, 403, 407 -> Kind.AUTHENTICATION;
      case 404 -> Kind.NOT_FOUND;
      case 408, 504, 524 -> Kind.TIMEOUT; // the last is Cloudflare's 504
      case 409 -> Kind.EXISTS;
      case 413 -> Kind.TOO_LARGE;
      case 429 -> Kind.THROTTLED;
      case 502, 503 -> Kind.UNAVAILABLE;
      default -> status >= 500 ? Kind.SERVER_ERROR : Kind.REJECTED;
    };
  }

  /** Returns the usual failure. The status, method and URL are added to its message later. */
  public BackendException asException() {
    return as(kind());
  }

  /** Returns a failure of another kind with the server's message. */
  public BackendException as(Kind kind) {
    return new BackendException(kind, message(), status, null);
  }

  private static @Nullable String messageIn(@Nullable JsonElement element) {
    if (element instanceof JsonPrimitive primitive && primitive.isString()) {
      return primitive.getAsString();
    }
    if (element instanceof JsonArray array && !array.isEmpty()) {
      return messageIn(array.get(0));
    }
    if (element instanceof JsonObject object) {
      for (String name : List.of("message", "reason", "error", "errors", "status")) {
        String message = messageIn(object.get(name));
        if (message != null) {
          return message;
        }
      }
    }
    return null;
  }
}
