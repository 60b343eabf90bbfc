package dev.cistern.vector.opensearch.internal;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.ErrorReply;
import dev.cistern.vector.spi.Trees;
import java.util.regex.Pattern;

/** Reads OpenSearch's error objects, which also appear inside successful replies. */
final class OpenSearchErrors {
  /** Failures that pass once the cluster has moved its shards, whatever status they come with. */
  private static final Pattern PASSING =
      Pattern.compile(
          "\"type\":\"(node_(closed|disconnected|not_connected)|connect_transport|no_shard_available_action"
              + "|unavailable_shards|illegal_index_shard_state|shard_not_found|search_context_missing)_exception\"");

  /** Failures after which the work may still go on. */
  private static final Pattern TIMED_OUT =
      Pattern.compile(
          "\"type\":\"(receive_timeout_transport|process_cluster_event_timeout)_exception\"");

  private static final Pattern TOO_MANY_CLAUSES =
      Pattern.compile("\"type\":\"too_many_(nested_)?clauses\"");

  private OpenSearchErrors() {}

  static boolean tellsOfTimeout(JsonElement errors) {
    return TIMED_OUT.matcher(errors.toString()).find();
  }

  static BackendException of(int status, JsonObject error) {
    if (TOO_MANY_CLAUSES.matcher(error.toString()).find()) { // whose status blames the server
      String why = "the filter is above the server's indices.query.bool.max_clause_count: ";
      return new BackendException(Kind.REJECTED, why + reason(error), status, null);
    }
    Kind kind =
        switch (Trees.string(error, "type")) {
          case "index_not_found_exception" -> Kind.NOT_FOUND;
          case "resource_already_exists_exception" -> Kind.EXISTS;
          // A 403 for an index that an operator has blocked says nothing about the key.
          case "cluster_block_exception" -> status == 403 ? Kind.REJECTED : usual(status, error);
          default -> usual(status, error);
        };
    return new BackendException(kind, reason(error), status, null);
  }

  private static Kind usual(int status, JsonObject error) {
    if (tellsOfTimeout(error)) {
      return Kind.TIMEOUT;
    }
    if (PASSING.matcher(error.toString()).find()) {
      return Kind.UNAVAILABLE;
    }
    return status == 404 || status == 409 ? Kind.REJECTED : new ErrorReply(status, "").kind();
  }

  /**
   * Returns the outermost reason with the innermost, since the first is often "all shards failed".
   */
  private static String reason(JsonObject error) {
    JsonObject cause = error;
    if (error.get("root_cause") instanceof JsonArray roots && !roots.isEmpty()) {
      cause = roots.get(0).getAsJsonObject();
    }
    while (cause.get("caused_by") instanceof JsonObject deeper) {
      cause = deeper;
    }
    String outer = Trees.string(error, "reason");
    String inner = Trees.string(cause, "reason");
    return outer.contains(inner) ? outer : outer + ": " + inner;
  }
}
