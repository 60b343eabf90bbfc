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
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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

  /**
   * Makes sure of the shards that some ids belong on. A record that belongs where it is settles
   * that for good. The other shards, which may be down, are asked only if one of these is empty.
   */
  CompletableFuture<Boolean> check(List<VectorCollection> shards, List<String> ids) {
    Optional<String> namespace = shards.get(0).namespace();
    if (confirmed.size() == shards.size() || checkedNamespaces.contains(namespace)) {
      return CompletableFuture.completedFuture(true);
    }
    Set<Integer> needed =
        ids.stream().map(id -> shardOf(id, shards.size())).collect(Collectors.toSet());
    return lookAt(shards, needed::contains)
        .thenCompose(
            looked ->
                confirmed.containsAll(needed)
                    ? CompletableFuture.completedFuture(true)
                    : lookAt(shards, shard -> !needed.contains(shard))
                        .thenApply(all -> remember(namespace)));
  }

  private CompletableFuture<Boolean> lookAt(List<VectorCollection> shards, IntPredicate chosen) {
    int[] places =
        IntStream.range(0, shards.size())
            .filter(chosen)
            .filter(i -> !confirmed.contains(i))
            .toArray();
    return Fanout.all(
        IntStream.of(places).mapToObj(i -> someIds(shards.get(i))),
        samples -> {
          for (int i = 0; i < places.length; i++) {
            check(places[i], samples.get(i), shards.size());
          }
          return true;
        });
  }

  private boolean remember(Optional<String> namespace) {
    if (checkedNamespaces.size() >= MOST_REMEMBERED_NAMESPACES) {
      checkedNamespaces.clear();
    }
    return checkedNamespaces.add(namespace);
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
