package dev.cistern.vector.weaviate.internal;

import static dev.cistern.vector.weaviate.internal.WeaviateErrors.ifPermitted;

import com.google.gson.JsonObject;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Trees;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Waits until searches can find what was written. A server with {@code ASYNC_INDEXING} answers a
 * write once it has queued the vectors for its index. Nothing tells a client whether that is on, so
 * every visible write asks whether a shard is still indexing.
 *
 * <p>With other writers a shard may never stop. But each queue is worked off in order, so it is
 * enough for its length to fall, over time, by as much as it was at first.
 */
record Indexing(Session session, WeaviateSchema schema, Scope scope) {
  private static final Duration POLL = Duration.ofMillis(100);

  void awaitEarlierWrites() {
    if (!ifPermitted(this::isUnderWay).orElse(true)) {
      return;
    }
    Optional<Map<String, Long>> queues = ifPermitted(this::queueLengths);
    if (queues.isPresent()) {
      awaitFall(queues.get());
    } else {
      while (ifPermitted(this::isUnderWay).orElse(false)) { // a key may be allowed to see neither
        pause();
      }
    }
  }

  private void awaitFall(Map<String, Long> first) {
    Map<String, Long> ahead = new HashMap<>(first);
    Map<String, Long> before = first;
    while (ahead.values().stream().anyMatch(count -> count > 0)) {
      pause();
      Map<String, Long> now = queueLengths();
      for (Map.Entry<String, Long> queue : ahead.entrySet()) {
        long length = now.getOrDefault(queue.getKey(), 0L);
        long fall = Math.max(0, before.getOrDefault(queue.getKey(), 0L) - length);
        queue.setValue(Math.min(length, queue.getValue() - fall));
      }
      before = now;
    }
  }

  /** This asks only the shards, but their reply gives every queue's length as 0. */
  private boolean isUnderWay() {
    Request request =
        Request.get("v1", "schema", schema.name(), "shards").query("tenant", schema.tenant(scope));
    return Trees.objects(session.send(request)).stream()
        .anyMatch(shard -> Trees.string(shard, "status").equals("INDEXING"));
  }

  /** Returns the length for each copy of each shard, which takes a word from every node. */
  private Map<String, Long> queueLengths() {
    Request request =
        Request.get("v1", "nodes", schema.name())
            .query("output", "verbose")
            .query("shardName", schema.tenant(scope));
    Map<String, Long> lengths = new HashMap<>();
    for (JsonObject node : Trees.objects(session.send(request), "nodes")) {
      for (JsonObject shard : Trees.objects(node, "shards")) {
        lengths.put(
            Trees.string(node, "name") + "/" + Trees.string(shard, "name"),
            Trees.number(shard, "vectorQueueLength"));
      }
    }
    return lengths;
  }

  private void pause() {
    session.pause(POLL, "the server to index the vectors, which it has stored");
  }
}
