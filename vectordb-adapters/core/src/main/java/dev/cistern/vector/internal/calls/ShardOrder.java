package dev.cistern.vector.internal.calls;

import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.BackendException;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import okio.ByteString;

/**
 * Notices shards that are listed in another order, or another number, than their records were
 * written under. Nothing stored says which is which, but the ids of a shard's records do.
 *
 * <p>The first two of four shards hold only ids that would belong there among two. But the hashes
 * on each leave its index when divided by four, which among two shards each id does only by a
 * chance of one in two. The oldest records of two shards that were loaded from four can look the
 * same, so that is refused only if the records closest to a vector do too.
 */
final class ShardOrder {
  /** How many ids are read from each shard. */
  static final int SAMPLE_SIZE = 64;

  // With so many ids, a right list looks wrong once in a billion times.
  private static final int IDS_TO_REFUSE = 30;
  private static final int IDS_TO_SUSPECT = 8;
  private static final int MOST_REMEMBERED_NAMESPACES = 100_000;

  /**
   * The greatest number of shards among which some ids would lie together, and how many ids tell
   * so.
   */
  private record Stride(BigInteger shards, int ids) {
    static final Stride UNKNOWN = new Stride(BigInteger.ZERO, 0);

    Stride and(Stride other) {
      return new Stride(shards.gcd(other.shards), ids + other.ids);
    }

    /** Joins two samples of one shard, which may have the same ids. */
    Stride overlapping(Stride other) {
      return new Stride(shards.gcd(other.shards), Math.max(ids, other.ids));
    }

    boolean exceeds(int listed, int leastIds) {
      return ids >= leastIds && shards.compareTo(BigInteger.valueOf(listed)) > 0;
    }
  }

  private final Map<Integer, Stride> confirmed = new ConcurrentHashMap<>();
  private final Set<Optional<String>> checkedNamespaces = ConcurrentHashMap.newKeySet();

  /**
   * Returns the index of an id's shard: the first eight bytes of its SHA-256, unsigned, modulo the
   * number of shards. This is a stored format.
   */
  static int shardOf(String id, int shards) {
    return (int) Long.remainderUnsigned(hash(id), shards);
  }

  private static long hash(String id) {
    return ByteString.encodeUtf8(id).sha256().asByteBuffer().getLong();
  }

  /** Returns the ids of a few of a shard's records. One that the user has wrapped gives none. */
  static CompletableFuture<List<String>> someIds(VectorCollection shard, boolean byVector) {
    return CollectionFacade.jobsOf(shard)
        .map(jobs -> jobs.someIds(byVector).start())
        .orElseGet(() -> CompletableFuture.completedFuture(List.of()));
  }

  /**
   * Makes sure of the shards that a call needs. A record that belongs where it is settles that for
   * good. The other shards, which may be down, are asked only if one of these is empty, or hints at
   * missing shards.
   */
  CompletableFuture<Boolean> check(List<VectorCollection> shards, IntPredicate needed) {
    Optional<String> namespace = shards.get(0).namespace();
    if (confirmed.size() == shards.size() || checkedNamespaces.contains(namespace)) {
      return CompletableFuture.completedFuture(true);
    }

    return lookAt(shards, needed)
        .thenCompose(
            looked ->
                IntStream.range(0, shards.size()).filter(needed).allMatch(confirmed::containsKey)
                        && !stride(confirmed).exceeds(shards.size(), IDS_TO_SUSPECT)
                    ? CompletableFuture.completedFuture(true)
                    : lookAt(shards, needed.negate()).thenApply(all -> remember(namespace)));
  }

  private CompletableFuture<Boolean> lookAt(List<VectorCollection> shards, IntPredicate chosen) {
    int listed = shards.size();
    return sample(shards, chosen.and(i -> !confirmed.containsKey(i)), false, confirmed)
        .thenCompose(
            found ->
                stride(found).exceeds(listed, IDS_TO_REFUSE)
                    ? sample(shards, any -> true, true, found)
                    : CompletableFuture.completedFuture(found))
        .thenApply(
            found -> {
              if (stride(found).exceeds(listed, IDS_TO_REFUSE)) {
                throw BackendException.invalid(
                    "its records were spread over "
                        + stride(found).shards()
                        + " shards, not "
                        + listed
                        + "; list the same shards in the same order as when they were written");
              }
              confirmed.putAll(found);
              return true;
            });
  }

  /** Returns what is known of the shards, together with what samples of some of them show. */
  private static CompletableFuture<Map<Integer, Stride>> sample(
      List<VectorCollection> shards,
      IntPredicate chosen,
      boolean byVector,
      Map<Integer, Stride> known) {
    int[] places = IntStream.range(0, shards.size()).filter(chosen).toArray();
    return Fanout.all(
        IntStream.of(places).mapToObj(i -> someIds(shards.get(i), byVector)),
        samples -> {
          Map<Integer, Stride> found = new HashMap<>(known);
          for (int i = 0; i < places.length; i++) {
            if (!samples.get(i).isEmpty()) {
              Stride stride = check(places[i], samples.get(i), shards.size());
              found.merge(places[i], stride, Stride::overlapping);
            }
          }
          return found;
        });
  }

  private boolean remember(Optional<String> namespace) {
    if (checkedNamespaces.size() >= MOST_REMEMBERED_NAMESPACES) {
      checkedNamespaces.clear();
    }
    return checkedNamespaces.add(namespace);
  }

  private static Stride stride(Map<Integer, Stride> byShard) {
    return byShard.values().stream().reduce(Stride.UNKNOWN, Stride::and);
  }

  private static Stride check(int shard, List<String> ids, int shards) {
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
    List<BigInteger> hashes =
        ids.stream().distinct().map(id -> new BigInteger(Long.toUnsignedString(hash(id)))).toList();
    return new Stride(
        hashes.stream()
            .map(BigInteger.valueOf(shard)::subtract)
            .reduce(BigInteger.ZERO, BigInteger::gcd),
        hashes.size());
  }
}
