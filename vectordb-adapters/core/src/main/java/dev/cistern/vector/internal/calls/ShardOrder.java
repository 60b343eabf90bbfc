package dev.cistern.vector.internal.calls;

import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.BackendException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import okio.ByteString;

/**
 * Notices shards that are listed in another order, or another number, than their records were
 * written under. Nothing stored says which is which, but the ids of a shard's records do.
 */
final class ShardOrder {
  private static final int MOST_REMEMBERED_NAMESPACES = 100_000;

  private final Set<Integer> confirmed = ConcurrentHashMap.newKeySet();
  private final Set<Optional<String>> checkedNamespaces = ConcurrentHashMap.newKeySet();

  /**
   * Returns the index of an id's shard: the first eight bytes of its SHA-256, unsigned, modulo the
   * number of shards. This is a stored format.
   */
  static int shardOf(String id, int shards) {
    return (int)
        Long.remainderUnsigned(ByteString.encodeUtf8(id).sha256().asByteBuffer().getLong(), shards);
  }

  /** Returns the ids of a few of a shard's records. One that the user has wrapped gives none. */
  static CompletableFuture<List<String>> someIds(VectorCollection shard) {
    return CollectionFacade.jobsOf(shard)
        .map(jobs -> jobs.someIds().start())
        .orElseGet(() -> CompletableFuture.completedFuture(List.of()));
  }

  /** Looks once at each namespace, until every shard has shown a record that belongs to it. */
  CompletableFuture<Boolean> check(List<VectorCollection> shards) {
    Optional<String> namespace = shards.get(0).namespace();
    if (confirmed.size() == shards.size() || checkedNamespaces.contains(namespace)) {
      return CompletableFuture.completedFuture(true);
    }
    return Fanout.all(
        shards.stream().map(ShardOrder::someIds),
        samples -> {
          for (int shard = 0; shard < samples.size(); shard++) {
            check(shard, samples.get(shard), samples.size());
          }
          if (checkedNamespaces.size() >= MOST_REMEMBERED_NAMESPACES) {
            checkedNamespaces.clear();
          }
          return checkedNamespaces.add(namespace);
        });
  }

  private void check(int shard, List<String> ids, int shards) {
    for (String id : ids) {
      if (shardOf(id, shards) != shard) {
        throw BackendException.invalid(
            String.format(
                Locale.ROOT,
                "shard %d of %d holds record %s, which belongs on shard %d; list the same shards in"
                    + " the same order as when it was written",
                shard + 1,
                shards,
                Values.quote(id),
                shardOf(id, shards) + 1));
      }
    }
    if (!ids.isEmpty()) {
      confirmed.add(shard);
    }
  }
}
