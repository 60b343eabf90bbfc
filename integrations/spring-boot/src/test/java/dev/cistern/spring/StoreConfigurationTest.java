package dev.cistern.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.pool.ManagedPool;
import dev.cistern.vector.StoreClosedException;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.VectorStoreException;
import dev.cistern.vector.VectorStores;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.core.env.SystemEnvironmentPropertySource;

final class StoreConfigurationTest extends ContextTestBase {
  @Test
  void noUrlOrABlankOneMakesNoStore() {
    withoutUrl.run(context -> assertThat(context).doesNotHaveBean(VectorStore.class));
    withoutUrl
        .withPropertyValues("cistern.vector.url=")
        .run(context -> assertThat(context).doesNotHaveBean(VectorStore.class));
  }

  @Test
  void startsWithoutConnectingAndKeepsTheDefaults() {
    withUrl.run(
        context -> {
          VectorStore store = context.getBean(VectorStore.class);
          assertThat(server.requests()).isEmpty();
          assertThat(store.pools()).map(pool -> pool.stats().maxTotal()).containsExactly(16);
          assertThat(store.listCollections()).containsExactly("articles");
        });
  }

  @Test
  void nodesCanBeAListOrJoinedByCommas() {
    try (StubQdrant second = new StubQdrant()) {
      for (List<String> properties :
          List.of(
              List.of("cistern.vector.url=" + server.url() + ", " + second.url()),
              List.of(
                  "cistern.vector.url[0]=" + server.url(),
                  "cistern.vector.url[1]=" + second.url()))) {
        withoutUrl
            .withPropertyValues(properties.toArray(String[]::new))
            .run(context -> assertThat(context.getBean(VectorStore.class).pools()).hasSize(2));
      }
    }
  }

  @Test
  void aCommaInAPasswordSurvivesAndABlankKeyDoesNotReplaceIt() {
    withoutUrl
        .withPropertyValues(
            "cistern.vector.url=qdrant+http://me:a,b@" + server.address(),
            "cistern.vector.api-key=")
        .run(context -> context.getBean(VectorStore.class).listCollections());

    assertThat(server.requests().get(0).getFirst("api-key")).isEqualTo("me:a,b");
  }

  @Test
  void environmentVariablesWork() {
    Map<String, Object> variables =
        Map.of(
            "CISTERN_VECTOR_URL", server.url(),
            "CISTERN_VECTOR_API_KEY", "from-a-file\n",
            "CISTERN_VECTOR_POOL_MAXTOTAL", "5");
    withoutUrl
        .withInitializer(
            context ->
                context
                    .getEnvironment()
                    .getPropertySources()
                    .addFirst(new SystemEnvironmentPropertySource("systemEnvironment", variables)))
        .run(
            context -> {
              VectorStore store = context.getBean(VectorStore.class);
              store.listCollections();
              assertThat(store.pools().get(0).stats().maxTotal()).isEqualTo(5);
              assertThat(server.requests().get(0).getFirst("api-key")).isEqualTo("from-a-file");
            });
  }

  @Test
  void theWritePoolStartsFromThePoolsSettings() {
    withUrl
        .withPropertyValues(
            "cistern.vector.pool.name=docs",
            "cistern.vector.pool.max-total=9",
            "cistern.vector.write-pool.max-total=2")
        .run(
            context ->
                assertThat(context.getBean(VectorStore.class).pools())
                    .map(pool -> pool.name() + "=" + pool.stats().maxTotal())
                    .containsExactlyInAnyOrder(
                        "docs-" + server.address() + "-read=9",
                        "docs-" + server.address() + "-write=2"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          url=http://127.0.0.1:1             | BACKEND+http
          url=milvus+http://127.0.0.1:1      | cistern-vector-milvus
          options.tenant=acme                | no option named [tenant]
          ssl-bundle=absent                  | SslBundles
          timeout=0s                         | timeout must be
          connect-timeout=0s                 | connectTimeout must be
          read-timeout=0s                    | readTimeout must be
          max-retries=-1                     | maxRetries must be
          retry-delay=0s                     | retryDelay must be
          parallelism=0                      | parallelism must be
          max-queued-calls=-1                | maxQueuedCalls must be
          refresh-interval=0s                | refreshInterval must be
          max-response-size=0MB              | maxResponseBytes must be
          circuit-breaker.failures=0         | failures must be
          circuit-breaker.probe-interval=0s  | probeInterval must be
          pool.min-idle=17                   | minIdle (17) must not exceed maxTotal (16)
          pool.max-totl=4                    | cistern.vector.pool.max-totl
          """)
  void aBadSettingStopsTheStartAndIsNamed(String property, String message) {
    withUrl
        .withPropertyValues("cistern.vector." + property)
        .run(context -> assertThat(context).getFailure().rootCause().hasMessageContaining(message));
  }

  @Test
  void customizersRunAfterTheProperties() {
    withUrl
        .withPropertyValues("cistern.vector.api-key=old", "cistern.vector.headers.X-Team=search")
        .withBean(VectorStoreCustomizer.class, () -> builder -> builder.apiKey("new"))
        .run(context -> context.getBean(VectorStore.class).listCollections());

    assertThat(server.requests().get(0).getFirst("api-key")).isEqualTo("new");
    assertThat(server.requests().get(0).getFirst("X-Team")).isEqualTo("search");
  }

  @Test
  void theApplicationsOwnStoreWins() {
    withUrl
        .withBean("own", VectorStore.class, () -> VectorStores.builder(server.url()).build())
        .run(context -> assertThat(context).getBeanNames(VectorStore.class).containsExactly("own"));
  }

  @Test
  void anSslBundleSuppliesTheTrust() {
    HeldCertificate certificate =
        new HeldCertificate.Builder().addSubjectAlternativeName("127.0.0.1").build();
    HandshakeCertificates tls =
        new HandshakeCertificates.Builder().heldCertificate(certificate).build();
    try (StubQdrant secure = new StubQdrant(tls.sslContext())) {
      var runner =
          withoutUrl
              .withConfiguration(AutoConfigurations.of(SslAutoConfiguration.class))
              .withPropertyValues(
                  "cistern.vector.url=" + secure.url(),
                  "cistern.vector.max-retries=0",
                  "spring.ssl.bundle.pem.db.options.enabled-protocols=TLSv1.3",
                  "spring.ssl.bundle.pem.db.truststore.certificate="
                      + certificate.certificatePem());
      runner.run(
          context ->
              assertThatThrownBy(context.getBean(VectorStore.class)::listCollections)
                  .isInstanceOf(VectorStoreException.class)
                  .hasStackTraceContaining("certification path"));
      runner
          .withPropertyValues("cistern.vector.ssl-bundle=db")
          .run(
              context ->
                  assertThat(context.getBean(VectorStore.class).listCollections()).hasSize(1));
    }
  }

  @Test
  void closesWithTheContextAfterTheBeansThatUseIt() {
    AtomicReference<VectorStore> store = new AtomicReference<>();
    List<ManagedPool> pools = new ArrayList<>();
    withUrl
        .withBean(LastCaller.class)
        .run(
            context -> {
              store.set(context.getBean(VectorStore.class));
              pools.addAll(store.get().pools());
            });

    assertThat(server.requests()).isNotEmpty();
    assertThat(pools).singleElement().matches(pool -> pool.isClosed() && pool.stats().total() == 0);
    assertThatThrownBy(store.get()::listCollections).isInstanceOf(StoreClosedException.class);
  }

  @Test
  void needsNeitherActuatorNorMicrometer() {
    withUrl
        .withClassLoader(
            new FilteredClassLoader(
                "io.micrometer.core",
                "org.springframework.boot.actuate",
                "org.springframework.boot.health.contributor"))
        .run(
            context ->
                assertThat(context)
                    .hasSingleBean(VectorStore.class)
                    .doesNotHaveBean("cisternHealthContributor")
                    .doesNotHaveBean("cisternMeterBinder")
                    .doesNotHaveBean("cisternSanitizingFunction"));
  }

  record LastCaller(VectorStore store) implements DisposableBean {
    @Override
    public void destroy() {
      store.listCollections();
    }
  }
}
