package dev.cistern.vector.spi;

import dev.cistern.pool.PoolConfig;
import dev.cistern.vector.Capabilities;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Metric;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Translates a store's operations to one vendor's HTTP API. Methods block, are called from many
 * threads, and fail with a {@link BackendException}.
 */
public interface Backend {
  /** Returns the name in URLs, errors and pool names, such as {@code qdrant}. */
  String name();

  /**
   * Returns what the backend can do, naming each capability. What it lacks is refused before the
   * adapter sees it.
   */
  Capabilities capabilities();

  /** Edits the default settings of each pool, before the user does. */
  default void poolDefaults(PoolConfig.Builder pool) {}

  /** Gives the headers of every request. By default a key is sent as a bearer token. */
  default void headers(@Nullable String apiKey, BiConsumer<String, String> header) {
    if (apiKey != null) {
      header.accept("Authorization", "Bearer " + apiKey);
    }
  }

  /** Returns a cheap request that needs valid credentials. Each new socket starts with it. */
  Request probe();

  /** Returns the probe for hosts named by {@link Request#host}. */
  default Request discoveredHostProbe() {
    return probe();
  }

  /**
   * Returns a request that fails with a 5xx status while a restarted node answers but has not
   * caught up with its cluster. A node that has failed is avoided until it passes.
   */
  default Optional<Request> readinessProbe() {
    return Optional.empty();
  }

  /**
   * Returns whether a node answers from old data until its {@link #readinessProbe} passes. A
   * restart closes every socket, so a store with several nodes then sends that probe on each new
   * one.
   */
  default boolean misleadsUntilReady() {
    return false;
  }

  /**
   * Throws unless a successful reply to {@link #probe} is this server's own and reports no failure.
   * A login page, or a URL with a wrong path, can answer 200 too. By default any JSON object
   * passes.
   */
  default void checkProbe(JsonIn reply) throws IOException {
    reply.beginObject();
  }

  /**
   * Returns whether a 403 to the probe is the server saying that it knows the key, which lacks only
   * the probe's permission. The node is then up. A gateway's 403, or one for a wrong key, is not
   * that.
   */
  default boolean deniesOnlyTheProbe(ErrorReply reply) {
    return false;
  }

  /** Says what a reply with a status outside the 200s means, other than a timeout or a 413. */
  default BackendException classify(ErrorReply reply) {
    return reply.asException();
  }

  /**
   * Returns the rule that a name breaks, if no collection can have it. The core then creates none,
   * and finds none.
   */
  default Optional<String> brokenNameRule(String name) {
    return Optional.empty();
  }

  /** Creates a collection and waits until it is usable. A taken name fails as {@code EXISTS}. */
  BackendCollection<?> create(Session session, String name, int dimension, Metric metric);

  /**
   * Opens a collection, discovering its metric and schema. Empty if it does not exist. Of the
   * names, the adapter follows the vector's, and the core the others.
   */
  Optional<BackendCollection<?>> open(Session session, String name, FieldNames fields);

  /**
   * Describes a collection. Empty if it does not exist. If the dimension is missing, the core looks
   * at a record.
   */
  default Optional<CollectionInfo> describe(Session session, String name) {
    return open(session, name, FieldNames.DEFAULT).map(BackendCollection::info);
  }

  /** Returns the names of all collections, in any order. */
  List<String> list(Session session);

  /** Drops a collection. Failing as {@code NOT_FOUND} counts as success. */
  void drop(Session session, String name);
}
