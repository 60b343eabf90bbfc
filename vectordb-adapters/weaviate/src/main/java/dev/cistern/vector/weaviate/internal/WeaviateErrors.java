package dev.cistern.vector.weaviate.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.ErrorReply;
import dev.cistern.vector.spi.Trees;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What Weaviate's errors mean. Most have no code of their own, so their words have to tell. */
final class WeaviateErrors {
  private WeaviateErrors() {}

  static BackendException classify(ErrorReply reply) {
    String message = reply.message();
    if (reply.status() == 404 && message.contains("/v1/grpc-web/")) {
      return BackendException.unsupported(
          "this needs Weaviate 1.38.3 or newer, with grpc-web left on: the server does not offer"
              + " its gRPC service under /v1/grpc-web/");
    }
    if (mentions(message, "max buffer size", "larger than max", "query maximum results exceeded")) {
      return reply.as(Kind.TOO_LARGE);
    }
    if (reply.status() == 429) { // a usage quota, which waiting does not mend
      return reply.as(Kind.REJECTED);
    }
    if (reply.status() == 410) {
      return reply.as(Kind.UNSUPPORTED);
    }
    if (reply.status() == 422 && mentions(message, "already exists", "already in use")) {
      return reply.as(Kind.EXISTS);
    }
    if (reply.status() != 422 && reply.status() != 500) {
      return reply.asException();
    }
    if (mayGoOn(message) || isOutage(message)) {
      return reply.as(mayGoOn(message) ? Kind.TIMEOUT : Kind.UNAVAILABLE);
    }
    if (lacksClass(message)) {
      return reply.as(Kind.NOT_FOUND);
    }
    if (!Trees.string(reply.json(), "code").equals("unknown")) {
      return reply.asException();
    }
    return reply.as(mentions(message, "429 too many requests") ? Kind.THROTTLED : Kind.REJECTED);
  }

  /** Throws if what the server says of some objects in a batch is not about those objects. */
  static void throwIfOfWholeRequest(List<String> messages) {
    throwIfAny(messages, WeaviateErrors::mayGoOn, Kind.TIMEOUT);
    throwIfAny(messages, WeaviateErrors::isOutage, Kind.UNAVAILABLE);
    throwIfAny(messages, message -> mentions(message, "forbidden action"), Kind.AUTHENTICATION);
  }

  private static void throwIfAny(List<String> messages, Predicate<String> test, Kind kind) {
    for (String message : messages) {
      if (test.test(message)) {
        throw new BackendException(kind, message);
      }
    }
  }

  /**
   * Returns whether a node stopped waiting for another, which may yet apply a write. The wait for a
   * version of the schema comes before any writing.
   */
  private static boolean mayGoOn(String message) {
    return mentions(message, "deadline exceeded", "context canceled", "code = canceled")
        && !mentions(message, "waiting for update");
  }

  /** Returns whether a node or the cluster could not do for now what it usually can. */
  private static boolean isOutage(String message) {
    return mentions(
        message,
        "cannot achieve consistency level",
        "cannot reach enough replicas",
        "connection refused",
        "connection reset",
        "waiting for update",
        "code = unavailable",
        "leader not found",
        "not the leader",
        "store not open",
        "shutting down",
        "already shut or dropped");
  }

  /** Returns nothing if the key may not ask. */
  static <T> Optional<T> ifPermitted(Supplier<T> question) {
    return BackendException.emptyIf(e -> e.status() == 403, question);
  }

  static boolean lacksClass(String message) {
    return mentions(message, "could not find class", "class not found", "failed to get class");
  }

  /** Returns whether a call failed only because nothing was ever written to its tenant. */
  static boolean lacksTenant(BackendException failure) {
    return failure.getMessage().contains("tenant not found");
  }

  /** Returns whether a class was refused for its type of index. */
  static boolean refusesIndex(BackendException failure) {
    return failure.kind() == Kind.REJECTED
        && mentions(
            failure.getMessage(), "hfresh only supports", "vector_index_type", "async indexing");
  }

  static boolean hasOnlyStopWords(BackendException failure) {
    return failure.getMessage().contains("only stopwords provided");
  }

  private static boolean mentions(String message, String... phrases) {
    return Stream.of(phrases).anyMatch(message.toLowerCase(Locale.ROOT)::contains);
  }
}
