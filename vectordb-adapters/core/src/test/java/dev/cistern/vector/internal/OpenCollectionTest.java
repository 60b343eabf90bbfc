package dev.cistern.vector.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Traits;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class OpenCollectionTest {
  private long now;
  private int opened;
  private boolean rereads = true;
  private Supplier<Optional<BackendCollection>> server = () -> Optional.of(described("new"));
  private OpenCollection open = open();

  @Test
  void readsTheDescriptionAgainOnlyOnceItHasAged() {
    now = OpenCollection.REREAD_NANOS - 1;
    assertThat(recent()).isEqualTo("old");
    now++;
    assertThat(List.of(recent(), recent())).containsOnly("new");
    assertThat(opened).isOne();
  }

  @Test
  void othersGoOnDuringARereadUntilTheDescriptionExpires() {
    List<Object> meanwhile = new ArrayList<>();
    server =
        () -> {
          server = () -> Optional.of(described("newer"));
          meanwhile.add(recent());
          now = OpenCollection.EXPIRY_NANOS;
          meanwhile.add(recent());
          return Optional.of(described("slow"));
        };
    now = OpenCollection.REREAD_NANOS;

    assertThat(recent()).isEqualTo("slow");
    assertThat(meanwhile).containsExactly("old", "newer");
    assertThat(recent()).isEqualTo("newer");
  }

  @Test
  void anOutageKeepsTheOldDescriptionForAnotherWhile() {
    server =
        () -> {
          throw new BackendException(Kind.TIMEOUT, "no leader");
        };
    now = OpenCollection.EXPIRY_NANOS;

    assertThat(List.of(recent(), recent())).containsOnly("old");
    assertThat(opened).isOne();
    assertThatThrownBy(() -> open.reread(null)).hasMessage("no leader");
  }

  @Test
  void aCollectionThatIsGoneIsNoOutage() {
    server = Optional::empty;
    now = OpenCollection.REREAD_NANOS;

    assertThatThrownBy(this::recent).hasMessage("there is no such collection");
  }

  @Test
  void anAdapterCanGoWithoutTimedRereads() {
    rereads = false;
    open = open();
    now = OpenCollection.EXPIRY_NANOS;

    assertThat(recent()).isEqualTo("old");
  }

  @Test
  void aRefusedCallIsRepeatedOnceAndOnlyIfTheCollectionHasChanged() {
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
                      attempts.add(snapshot.collection().description());
                      throw new BackendException(kind, "refused");
                    }))
        .hasMessage("refused");
    return attempts;
  }

  private OpenCollection open() {
    return new OpenCollection(
        described("old"),
        session -> {
          opened++;
          return server.get();
        },
        () -> now);
  }

  private Object recent() {
    return open.recent(patience -> null).collection().description();
  }

  private BackendCollection described(String description) {
    Traits traits = Traits.builder().rereads(rereads).build();
    return (BackendCollection)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {BackendCollection.class},
            (proxy, method, arguments) -> method.getName().equals("traits") ? traits : description);
  }
}
