package dev.cistern.vector.transport;

import static dev.cistern.vector.transport.ScriptedNode.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.pool.ObjectPool;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.StoreUnavailableException;
import dev.cistern.vector.VectorStore;
import java.net.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import okhttp3.OkHttpClient;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;

class SetUpTest extends ScriptedTest {
  @Test
  void trustsAPrivateAuthorityOnlyThroughTheCallersClient() {
    HeldCertificate authority = new HeldCertificate.Builder().certificateAuthority(0).build();
    HeldCertificate server =
        new HeldCertificate.Builder()
            .addSubjectAlternativeName("127.0.0.1")
            .signedBy(authority)
            .build();
    ScriptedNode secure =
        closing(
            new ScriptedNode(
                new HandshakeCertificates.Builder()
                    .heldCertificate(server)
                    .build()
                    .sslSocketFactory()));
    HandshakeCertificates trust =
        new HandshakeCertificates.Builder().addTrustedCertificate(authority.certificate()).build();
    OkHttpClient client =
        new OkHttpClient.Builder()
            .sslSocketFactory(trust.sslSocketFactory(), trust.trustManager())
            .build();

    assertThat(connected(builder(secure).httpClient(client)).listCollections()).hasSize(1);
    assertThatThrownBy(() -> closing(builder(secure).maxRetries(0).build()).listCollections())
        .isInstanceOf(StoreUnavailableException.class)
        .hasMessageContaining("SSLHandshakeException");
  }

  @Test
  void usesTheCallersProxyAndInterceptorsWithNagleOff() {
    ScriptedNode proxy = closing(new ScriptedNode());
    OkHttpClient client =
        new OkHttpClient.Builder()
            .proxy(new Proxy(Proxy.Type.HTTP, proxy.address()))
            .addNetworkInterceptor(
                chain -> {
                  String noDelay = Boolean.toString(chain.connection().socket().getTcpNoDelay());
                  return chain.proceed(
                      chain.request().newBuilder().header("No-Delay", noDelay).build());
                })
            .build();

    connected(builder(node).httpClient(client)).listCollections();

    assertThat(node.sockets).isEmpty();
    assertThat(proxy.requests.get(0).getTarget()).startsWith(node.url() + "/list");
    assertThat(proxy.requests.get(0).getHeaders().get("No-Delay")).isEqualTo("true");
  }

  @Test
  void theKeyRotatesAndFollowsNoRedirect() {
    ScriptedNode elsewhere = closing(new ScriptedNode());
    AtomicReference<String> key = new AtomicReference<>("first");
    VectorStore store = connected(builder(node).apiKey(key::get));
    key.set("second\n");
    node.answerFirst(reply(307, "").addHeader("Location", elsewhere.url() + "/list"));

    assertThatThrownBy(() -> store.listCollections())
        .isInstanceOf(RequestRejectedException.class)
        .hasMessageContaining("redirect");
    assertThat(node.requests.get(0).getHeaders().get("Authorization")).isEqualTo("Bearer second");
    assertThat(elsewhere.sockets).isEmpty();
  }

  @Test
  void eachRequestReadsAKeyThatIsKeptInAReference() {
    AtomicReference<String> key = new AtomicReference<>("first");
    VectorStore store = connected(builder(node).apiKey(key));
    key.set("second\n");

    store.listCollections();

    assertThat(node.requests.get(0).getHeaders().get("Authorization")).isEqualTo("Bearer second");
  }

  @Test
  void aCallIsNotFailedByAKeyFromBeforeItBegan() {
    CompletableFuture<Void> asked = new CompletableFuture<>();
    CompletableFuture<Void> release = new CompletableFuture<>();
    Supplier<String> key =
        () -> {
          if (asked.complete(null)) {
            release.join();
            throw new IllegalStateException("expired");
          }
          return "new";
        };
    VectorStore store = closing(builder(node).apiKey(key).pool(it -> it.maxTotal(1)).build());
    ObjectPool<?> pool = (ObjectPool<?>) store.pools().get(0);
    CompletableFuture<?> earlier = pool.borrowAsync();
    asked.join();
    earlier.cancel(false);

    CompletableFuture<List<String>> call = CompletableFuture.supplyAsync(store::listCollections);
    while (pool.stats().waiting() == 0 && !call.isDone()) {
      Thread.onSpinWait();
    }
    release.complete(null);

    assertThat(call.join()).containsExactly("a");
  }

  @Test
  void nodesBehindOneGatewayHavePoolsWithDifferentNames() {
    VectorStore store = closing(new StubStore(node.url() + "/one/", node.url() + "/two").build());

    assertThat(store.pools())
        .extracting(pool -> pool.name().replaceFirst(".*:\\d+", ""))
        .containsExactly("/one", "/two");
  }
}
