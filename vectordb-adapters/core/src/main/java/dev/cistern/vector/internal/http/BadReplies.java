package dev.cistern.vector.internal.http;

import com.google.gson.JsonParseException;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.time.DateTimeException;
import java.util.stream.Stream;

/**
 * Tells an exception that a reply caused from a bug in the core or an adapter. A bug is passed on
 * as it is, so that nobody looks for it in their server.
 */
public final class BadReplies {
  private static final String GSON = "com.google.gson.";

  private BadReplies() {}

  /** Returns whether it is how Gson fails on JSON that lacks a member, or has another type. */
  public static boolean isWrongJson(Exception failure) {
    if (failure instanceof NullPointerException || failure instanceof ClassCastException) {
      // The JVM's message names the types, as in: the return value of JsonObject.get is null.
      return String.valueOf(failure.getMessage()).contains(GSON);
    }
    return failure instanceof JsonParseException
        || Stream.of(failure.getStackTrace())
            .map(StackTraceElement::getClassName)
            .filter(name -> !name.startsWith("java.") && !name.startsWith("jdk."))
            .limit(1)
            .anyMatch(name -> name.startsWith(GSON) && !name.endsWith("Writer"));
  }

  /** Returns whether it is how a parser fails on bytes, numbers or dates that make no sense. */
  static boolean isUndecodable(Exception failure) {
    return failure instanceof IOException
        || failure instanceof IllegalArgumentException
        || failure instanceof BufferUnderflowException
        || failure instanceof IndexOutOfBoundsException
        || failure instanceof DateTimeException
        || isWrongJson(failure);
  }

  public static BackendException of(Exception cause) {
    return new BackendException(Kind.BAD_RESPONSE, "unexpected reply: " + cause, 0, cause);
  }
}
