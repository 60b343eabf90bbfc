package dev.cistern.vector.pinecone.internal;

import com.google.gson.JsonObject;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Trees;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * Knows which namespaces of an index have a schema of their own, which replaces the index's and
 * limits the fields that filters can see.
 *
 * <p>A schema is fixed when its namespace is made, so it changes only if the namespace is deleted
 * and made again. That is rare enough for a search to go by what was seen in the last minute,
 * unless its results cast doubt on that.
 */
final class NamespaceSchemas {
  private static final long LIFETIME_NANOS = Duration.ofMinutes(1).toNanos();
  private static final int MOST_REMEMBERED = 100_000;

  private record Seen(Optional<Set<String>> filterable, long at) {}

  private final String host;
  private final LongSupplier ticker;
  private final Map<String, Seen> seen = new ConcurrentHashMap<>();

  NamespaceSchemas(String host, LongSupplier ticker) {
    this.host = host;
    this.ticker = ticker;
  }

  /** Like {@link #current}, but it may be up to a minute old. */
  Optional<Set<String>> recent(Session session, String namespace) {
    Seen last = seen.get(namespace);
    return last != null && ticker.getAsLong() - last.at() < LIFETIME_NANOS
        ? last.filterable()
        : current(session, namespace);
  }

  /** Returns the fields that the namespace's schema makes filterable, or nothing if it has none. */
  Optional<Set<String>> current(Session session, String namespace) {
    long now = ticker.getAsLong();
    Optional<JsonObject> description = describe(session, namespace);
    if (description.isEmpty()) {
      seen.remove(namespace); // it may be made with a schema at any moment
      return Optional.empty();
    }
    Optional<Set<String>> filterable =
        Trees.at(description.get(), "schema", "fields") instanceof JsonObject fields
            ? Optional.of(PineconeSchema.filterableAmong(fields))
            : Optional.empty();
    if (seen.size() >= MOST_REMEMBERED) {
      seen.clear();
    }
    seen.put(namespace, new Seen(filterable, now));
    return filterable;
  }

  private Optional<JsonObject> describe(Session session, String namespace) {
    Session.Parser<JsonObject> object = in -> in.tree().getAsJsonObject();
    if (!namespace.equals(".") && !namespace.equals("..")) {
      return session.sendIfFound(Request.get("namespaces", namespace).host(host), object);
    }
    // These two cannot stand in a path. The listing is sorted, so its first page has them.
    Request listing = Request.get("namespaces").host(host).query("prefix", namespace);
    return Trees.objects(session.send(listing), "namespaces").stream()
        .filter(found -> Trees.string(found, "name").equals(namespace))
        .findFirst();
  }
}
