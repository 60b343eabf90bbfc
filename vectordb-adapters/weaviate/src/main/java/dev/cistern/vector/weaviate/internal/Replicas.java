package dev.cistern.vector.weaviate.internal;

import com.google.gson.JsonElement;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Lists;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Trees;
import dev.cistern.vector.weaviate.internal.Condition.Operator;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Brings the replicas of some objects up to date before a delete by a filter. A node that has been
 * down lacks writes for a while. Reads go by what one replica holds, and the server's own delete
 * takes an object if any replica's version matches, even an old one.
 *
 * <p>A dry run of the delete lists those objects. Reading them from all replicas then has the
 * server mend each copy that is behind.
 */
record Replicas(Session session, WeaviateSchema schema, Scope scope) {
  private static final int IDS_PER_REQUEST = 1000;
  private static final BigInteger ID_COUNT = BigInteger.ONE.shiftLeft(128);

  void agreeOn(Clause<Condition> where) {
    agreeOn(where, where, BigInteger.ZERO, ID_COUNT);
  }

  /** A dry run has no pages, so where it reaches the server's limit the range of ids is halved. */
  private void agreeOn(
      Clause<Condition> whole, Clause<Condition> part, BigInteger first, BigInteger count) {
    JsonElement found = new ObjectDeleter(session, schema, scope).dryRun(part);
    List<String> ids =
        Trees.objects(found, "objects").stream().map(it -> Trees.string(it, "id")).toList();
    BigInteger half = count.shiftRight(1);
    if (ids.isEmpty() || ids.size() < Trees.number(found, "limit") || half.signum() == 0) {
      // In order, so that equal deletes make equal requests.
      session.inPieces(Lists.split(ids.stream().sorted().toList(), IDS_PER_REQUEST), this::mend);
      return;
    }
    for (BigInteger from : List.of(first, first.add(half))) {
      Clause<Condition> range =
          id(Operator.GTE, from).and(id(Operator.LTE, from.add(half).subtract(BigInteger.ONE)));
      agreeOn(whole, whole.and(range), from, half);
    }
  }

  /** A search mends only what the replica that serves it has, so the rest is read one by one. */
  private List<Optional<Row>> mend(List<String> ids) {
    ObjectReader reader = new ObjectReader(session, schema, scope);
    Set<String> agreed = reader.agreedAmong(ids);
    return session.inParallel(
        ids.stream().filter(id -> !agreed.contains(id)).toList(),
        id -> reader.byId(id, Parts.IDS, "ALL"));
  }

  private static Clause<Condition> id(Operator operator, BigInteger id) {
    return Condition.id(
        operator, new UUID(id.shiftRight(Long.SIZE).longValue(), id.longValue()).toString());
  }
}
