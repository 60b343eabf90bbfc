package dev.cistern.vector.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;

class HttpClientsTest {
  private static final HttpUrl PLAIN = HttpUrl.get("http://localhost");
  private static final HttpUrl SECURE = HttpUrl.get("https://localhost");
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  @Test
  void tlsIsSetUpOnlyForTheHostsThatUseIt() {
    HttpClients clients = new HttpClients(null, TIMEOUT);

    assertThat(clients.forHost(PLAIN).x509TrustManager()).isNull();
    assertThat(clients.forHost(SECURE).x509TrustManager()).isNotNull();
    assertThat(clients.forHost(SECURE).connectionSpecs())
        .isEqualTo(new OkHttpClient().connectionSpecs());
  }

  @Test
  void theUsersClientServesEitherScheme() {
    OkHttpClient users =
        new OkHttpClient.Builder().addInterceptor(chain -> chain.proceed(chain.request())).build();
    HttpClients clients = new HttpClients(users, TIMEOUT);

    assertThat(clients.forHost(PLAIN).interceptors()).isEqualTo(users.interceptors());
    assertThat(clients.forHost(SECURE).sslSocketFactory()).isSameAs(users.sslSocketFactory());
  }
}
