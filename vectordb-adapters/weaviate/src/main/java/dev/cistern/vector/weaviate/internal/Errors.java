package dev.cistern.vector.weaviate.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.ErrorReply;
import java.util.Locale;
import java.util.stream.Stream;

/** What Weaviate's errors mean. Most have no code of their own, so their words have to tell. */
final class Errors {
  private Errors() {}

  static BackendException classify(ErrorReply reply) {
    String message = reply.message();
    if (reply.status() == 404 && message.contains("/v1/grpc-web/")) {
      return BackendException.unsupported(
          "this needs Weaviate 1.38.3 or newer, with grpc-web left on: the server does not offer"
              + " its gRPC service under /v1/grpc-web/");
    }
    if (mentions(message, "max buffer size", "larger than max")) {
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
    if (isOutage(message)) {
      return reply.as(Kind.UNAVAILABLE);
    }
    if (lacksClass(message)) {
      return reply.as(Kind.NOT_FOUND);
    }
    if (!Trees.string(reply.json(), "code").equals("unknown")) {
      return reply.asException();
    }
    return reply.as(mentions(message, "429 too many requests") ? Kind.THROTTLED : Kind.REJECTED);
  }

  /** Throws if what the server says of one object in a batch is not about that object. */
  static void throwIfOfWholeRequest(String message) {
    if (isOutage(message)) {
      throw new BackendException(Kind.UNAVAILABLE, message);
    }
    if (mentions(message, "forbidden action")) {
      throw new BackendException(Kind.AUTHENTICATION, message);
    }
  }

  /** Returns whether a node or the cluster could not do for now what it usually can. */
  static boolean isOutage(String message) {
    return mentions(
        message,
        "cannot achieve consistency level",
        "cannot reach enough replicas",
        "connection refused",
        "connection reset",
        "context canceled",
        "deadline exceeded",
        "code = unavailable",
        "code = canceled",
        "leader not found",
        "not the leader",
        "store not open",
        "shutting down",
        "already shut or dropped");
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

  static boolean asksForTooMany(BackendException failure) {
    return failure.getMessage().contains("query maximum results exceeded");
  }

  static boolean hasOnlyStopWords(BackendException failure) {
    return failure.getMessage().contains("only stopwords provided");
  }

  private static boolean mentions(String message, String... phrases) {
    return Stream.of(phrases).anyMatch(message.toLowerCase(Locale.ROOT)::contains);
  }
}
