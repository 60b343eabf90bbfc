package dev.cistern.vector.internal.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Traits;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class OpenCollectionTest {
  private static final Duration INTERVAL = Duration.ofSeconds(3);

  private volatile long now;
  private long changedAt;
  private int opened;
  private boolean rereads = true;
  private Supplier<Optional<BackendCollection<?>>> server = () -> Optional.of(described("new"));
  private OpenCollection open = open();

  @Test
  void readsTheDescriptionAgainOnlyOnceItHasAged() {
    now = INTERVAL.toNanos() - 1;
    assertThat(recent()).isEqualTo("old");
    now = INTERVAL.toNanos();
    assertThat(List.of(recent(), recent())).containsOnly("new");
    assertThat(opened).isOne();
  }

  @Test
  void aChangeByTheStoreItselfIsSeenAtOnce() {
    now = 1;
    changedAt = 1;

    assertThat(List.of(recent(), recent())).containsOnly("new");
    assertThat(opened).isOne();
  }

  @Test
  void othersGoOnDuringARereadUntilTheDescriptionIsWellOverdue() throws Exception {
    CompletableFuture<Void> asked = new CompletableFuture<>();
    CompletableFuture<Optional<BackendCollection<?>>> reply = new CompletableFuture<>();
    server =
        () -> {
          asked.complete(null);
          return reply.join();
        };
    now = INTERVAL.toNanos();
    FutureTask<Object> first = new FutureTask<>(this::recent);
    new Thread(first).start();
    asked.join();
    assertThat(recent()).isEqualTo("old");

    now = INTERVAL.plus(OpenCollection.PATIENCE).toNanos();
    // It asks how long it may wait only once it has decided to.
    Session waiting =
        (Session)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Session.class},
                (proxy, method, arguments) -> {
                  reply.complete(Optional.of(described("new")));
                  return Duration.ofMinutes(1);
                });
    assertThat(open.recent(patience -> waiting).traits().description()).isEqualTo("new");
    assertThat(first.get()).isEqualTo("new");
    assertThat(opened).isOne();
  }

  @Test
  void anOutageKeepsTheOldDescriptionForAnotherWhile() {
    server =
        () -> {
          throw new BackendException(Kind.TIMEOUT, "no leader");
        };
    now = INTERVAL.toNanos();

    assertThat(List.of(recent(), recent())).containsOnly("old");
    assertThat(opened).isOne();
    assertThatThrownBy(() -> open.reread(null)).hasMessage("no leader");
  }

  @Test
  void aCollectionThatIsGoneIsNoOutage() {
    server = Optional::empty;
    now = INTERVAL.toNanos();

    assertThatThrownBy(this::recent).hasMessage("there is no such collection");
  }

  @Test
  void anAdapterCanGoWithoutTimedRereads() {
    rereads = false;
    open = open();
    now = INTERVAL.toNanos();

    assertThat(recent()).isEqualTo("old");
  }

  @Test
  void aRefusedCallIsRepeatedOnlyIfTheCollectionHasChanged() {
    assertThat(attemptsFailingAs(Kind.UNAVAILABLE)).containsExactly("old");
    assertThat(attemptsFailingAs(Kind.REJECTED)).containsExactly("old", "new");
    assertThat(attemptsFailingAs(Kind.REJECTED)).containsExactly("new");
  }

  private List<Object> attemptsFailingAs(Kind kind) {
    List<Object> attempts = new ArrayList<>();
    assertThatThrownBy(
            () ->
                open.run(
                    null,
                    open.latest(),
                    snapshot -> {
                      attempts.add(snapshot.traits().description());
                      throw new BackendException(kind, "refused");
                    }))
        .hasMessage("refused");
    return attempts;
  }

  private OpenCollection open() {
    Examiner examiner = new Examiner("test", FieldNames.DEFAULT, new Sharing());
    return new OpenCollection(
        described("old"),
        examiner.ofOwn(Traits.builder().build()),
        examiner,
        (session, known) -> {
          opened++;
          return server.get();
        },
        INTERVAL,
        askedAt -> changedAt > askedAt,
        () -> now);
  }

  private Object recent() {
    return open.recent(patience -> null).traits().description();
  }

  private BackendCollection<?> described(String description) {
    Traits traits =
        Traits.builder().identity(description).description(description).rereads(rereads).build();
    return (BackendCollection<?>)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {BackendCollection.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "traits" -> traits;
                  case "info" -> new CollectionInfo("docs", OptionalInt.of(2), Metric.COSINE);
                  default -> description;
                });
  }
}
