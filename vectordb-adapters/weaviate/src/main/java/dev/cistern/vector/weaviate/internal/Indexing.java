package dev.cistern.vector.weaviate.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.StoredRecord;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Waits until searches can find what a store has written. A server with {@code ASYNC_INDEXING}
 * answers a write once it has queued the vectors for its index. Nothing tells a client whether that
 * is on, so every visible write asks whether the shard is still indexing. With other writers it may
 * never stop, so the wait also ends once a search finds the records.
 */
final class Indexing {
  private static final Duration POLL = Duration.ofMillis(100);

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Written(
      String className, @Nullable String tenant, List<String> ids, float[] vector) {
    static Written of(ClassSchema schema, Scope scope, List<StoredRecord> records) {
      List<String> ids = records.stream().map(StoredRecord::id).toList();
      return new Written(schema.name(), schema.tenant(scope), ids, records.get(0).vector());
    }
  }

  private volatile @Nullable Written lastUnconfirmed;

  /** Waits for a batch if its scope asks for that, and otherwise leaves it to {@link #flush}. */
  void afterWrite(Session session, ClassSchema schema, Scope scope, List<StoredRecord> records) {
    Written batch = Written.of(schema, scope, records);
    if (scope.immediate()) {
      await(session, schema, scope, batch);
    } else {
      lastUnconfirmed = batch;
    }
  }

  /** The queue is worked off in order, so the last batch stands for those before it. */
  void flush(Session session, ClassSchema schema, Scope scope) {
    Written last = lastUnconfirmed;
    boolean here =
        last != null
            && last.className().equals(schema.name())
            && Objects.equals(last.tenant(), schema.tenant(scope));
    await(session, schema, scope, here ? last : null);
  }

  private static void await(
      Session session, ClassSchema schema, Scope scope, @Nullable Written batch) {
    ObjectReader reader = new ObjectReader(session, schema, scope);
    // A key may lack the permission for either question. If it can ask neither, nothing can tell.
    while (unlessForbidden(() -> isIndexing(session, schema, scope), batch != null)
        && (batch == null || unlessForbidden(() -> !canBeFound(reader, batch), false))) {
      session.pause(POLL, "the server to index the vectors, which it has stored");
    }
  }

  private static boolean isIndexing(Session session, ClassSchema schema, Scope scope) {
    Request request =
        Request.get("v1", "schema", schema.name(), "shards").query("tenant", schema.tenant(scope));
    return Trees.objects(session.send(request)).stream()
        .anyMatch(shard -> Trees.string(shard, "status").equals("INDEXING"));
  }

  private static boolean canBeFound(ObjectReader reader, Written batch) {
    Where these = Where.idIn(batch.ids());
    int found = reader.countNearest(batch.vector(), these, batch.ids().size());
    return found == batch.ids().size() || found >= reader.count(these); // some may be deleted
  }

  private static boolean unlessForbidden(BooleanSupplier question, boolean otherwise) {
    try {
      return question.getAsBoolean();
    } catch (BackendException e) {
      if (e.status() != 403) {
        throw e;
      }
      return otherwise;
    }
  }
}
