package dev.cistern.vector.transport;

import static dev.cistern.vector.transport.ScriptedNode.names;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.StoreTimeoutException;
import dev.cistern.vector.VectorStore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The one deadline holds over steps that are not a socket's. */
class DeadlineTest extends ScriptedTest {
  private static final Duration TIMEOUT = Duration.ofMillis(700);

  private final CompletableFuture<Void> release =
      new CompletableFuture<Void>().completeOnTimeout(null, 20, TimeUnit.SECONDS);
  private final AtomicBoolean hang = new AtomicBoolean();

  @AfterEach
  void releaseAll() {
    release.complete(null);
  }

  @Test
  void aKeySupplierThatIgnoresInterruptsIsLeftBehind() {
    Supplier<String> supplier =
        () -> {
          if (hang.get()) {
            release.join();
          }
          return "key";
        };
    VectorStore store = connected(builder(node).timeout(TIMEOUT).apiKey(supplier));
    hang.set(true);

    assertEndsInTime(store, "the key's supplier");

    hang.set(false);
    assertThat(store.listCollections()).containsExactly("a");
  }

  @Test
  void aSlowLookupForANewSocketEndsAtTheDeadline() {
    OkHttpClient client =
        new OkHttpClient.Builder()
            .dns(
                host -> {
                  if (hang.get()) {
                    release.join();
                  }
                  return List.of(InetAddress.getLoopbackAddress());
                })
            .build();
    String url = node.url().replace("127.0.0.1", "localhost");
    VectorStore store = connected(new StubStore(url).httpClient(client).timeout(TIMEOUT));
    node.answerFirst(names().newBuilder().addHeader("Connection", "close"));
    store.listCollections();
    hang.set(true);

    assertEndsInTime(store, "the DNS lookup");
  }

  @Test
  void aHandshakeThatIsNeverAnsweredEndsAWriteLongBeforeTheDeadline() throws IOException {
    ServerSocket mute = closing(new ServerSocket(0, 5, InetAddress.getLoopbackAddress()));
    Duration brief = Duration.ofMillis(100);
    VectorStore store =
        closing(
            new StubStore("https://127.0.0.1:" + mute.getLocalPort())
                .connectTimeout(brief)
                .readTimeout(brief)
                .maxRetries(0)
                .build());

    assertThatThrownBy(() -> store.dropCollection("a"))
        .isInstanceOf(StoreTimeoutException.class)
        .hasMessageContaining("readTimeout")
        .hasMessageNotContaining("unknown");
  }

  private void assertEndsInTime(VectorStore store, String step) {
    assertThatThrownBy(store::listCollections)
        .isInstanceOf(StoreTimeoutException.class)
        .hasMessageContainingAll(step, "deadline of 700 ms");
    assertThat(release).isNotDone();
  }
}
