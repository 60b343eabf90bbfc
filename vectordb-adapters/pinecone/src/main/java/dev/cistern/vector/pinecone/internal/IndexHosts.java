package dev.cistern.vector.pinecone.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Session;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * Finds the host that serves each index, and keeps one {@link DataPlane} for it, so that all who
 * open the index share its limits.
 *
 * <p>A project with a private endpoint gives each index a second host, and may turn the public one
 * off. The description does not say whether it has, so the public host is tried first.
 */
final class IndexHosts {
  private static final Set<Kind> TURNED_AWAY =
      Set.of(Kind.AUTHENTICATION, Kind.UNAVAILABLE, Kind.TIMEOUT);

  private final boolean privateOnly;
  private final LongSupplier ticker;
  private final Map<List<String>, DataPlane> byHosts = new ConcurrentHashMap<>();

  IndexHosts(boolean privateOnly, LongSupplier ticker) {
    this.ticker = ticker;
    this.privateOnly = privateOnly;
  }

  DataPlane dataPlane(Session session, PineconeSchema index) {
    DataPlane known = byHosts.get(hostsOf(index));
    if (known != null) {
      return known;
    }
    String host = choose(session, index); // it may send requests, so not under the map's lock
    return byHosts.computeIfAbsent(hostsOf(index), unused -> new DataPlane(host, ticker));
  }

  /** Closes the pools of an index that has been dropped. */
  void forget(Session session, PineconeSchema index) {
    byHosts.remove(hostsOf(index));
    hostsOf(index).forEach(session::forgetHost);
  }

  private String choose(Session session, PineconeSchema index) {
    Optional<String> privateHost = index.privateHost();
    if (privateOnly) {
      return privateHost.orElseThrow(
          () ->
              BackendException.unsupported(
                  "privateEndpoint is set, but the index has no private host"));
    }
    if (privateHost.isEmpty()) {
      return index.host();
    }
    Optional<BackendException> publicFailure = turnsAway(session, index.host());
    if (publicFailure.isEmpty()) {
      return index.host();
    }
    Optional<BackendException> privateFailure = turnsAway(session, privateHost.get());
    if (privateFailure.isEmpty()) {
      return privateHost.get();
    }
    BackendException first = publicFailure.get();
    String both = first.getMessage() + "; its private host: " + privateFailure.get().getMessage();
    throw first.retold(both, first.status(), first.getCause());
  }

  private static Optional<BackendException> turnsAway(Session session, String host) {
    try {
      session.send(Statistics.request(Clause.everything()).host(host), in -> true);
      return Optional.empty();
    } catch (BackendException e) {
      if (!TURNED_AWAY.contains(e.kind())) {
        throw e;
      }
      session.forgetHost(host);
      return Optional.of(e);
    }
  }

  private static List<String> hostsOf(PineconeSchema index) {
    return Stream.concat(Stream.of(index.host()), index.privateHost().stream()).toList();
  }
}
