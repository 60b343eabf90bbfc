package dev.cistern.langchain4j;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.cistern.vector.Capability;
import dev.cistern.vector.Metric;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.model.embedding.EmbeddingModel;
import dev.langchain4j.store.embedding.EmbeddingStore;
import dev.langchain4j.store.embedding.EmbeddingStoreAddAllContract;
import dev.langchain4j.store.embedding.EmbeddingStoreRemoveAllContract;
import dev.langchain4j.store.embedding.EmbeddingStoreWithFilteringIT;
import dev.langchain4j.store.embedding.EmbeddingStoreWithRemovalIT;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/** LangChain4j's own suites, with none of their tolerances loosened. */
@ExtendWith({Database.Resolver.class, LangChain4jSuitesTest.DeclaredGaps.class})
final class LangChain4jSuitesTest {
  private static final EmbeddingModel MODEL = new TrigramModel();

  private static EmbeddingStore<TextSegment> store;

  @BeforeAll
  static void createCollection(Database database) {
    store = CisternEmbeddingStore.of(database.newCollection(MODEL.dimension(), Metric.COSINE));
  }

  @BeforeEach
  void empty(Database database) {
    if (database.supports(Capability.MIXED_FIELD_TYPES)) {
      store.removeAll();
    } else { // the cases give one key a different type each
      createCollection(database);
    }
  }

  // It skips its two containsString cases, since a collection has no filter on substrings, and
  // checks instead that such a filter is refused.
  @Nested
  @EnabledIfSystemProperty(
      named = "cistern.slow",
      matches = "true",
      disabledReason = "Too slow for every build: .ci/steps/langchain4j.sh runs it")
  final class Filtering extends EmbeddingStoreWithFilteringIT {
    @Override
    protected EmbeddingStore<TextSegment> embeddingStore() {
      return store;
    }

    @Override
    protected EmbeddingModel embeddingModel() {
      return MODEL;
    }
  }

  @Nested
  final class Removal extends EmbeddingStoreWithRemovalIT {
    @Override
    protected EmbeddingStore<TextSegment> embeddingStore() {
      return store;
    }

    @Override
    protected EmbeddingModel embeddingModel() {
      return MODEL;
    }
  }

  @Nested
  final class Arguments implements EmbeddingStoreAddAllContract, EmbeddingStoreRemoveAllContract {
    @Override
    public EmbeddingStore<TextSegment> embeddingStore() {
      return store;
    }
  }

  /** Skips a case that is refused for a capability which the backend says that it lacks. */
  static final class DeclaredGaps implements TestExecutionExceptionHandler {
    private static final Map<Capability, String> REFUSALS =
        Map.of(
            Capability.STRING_RANGES, "a range of strings",
            Capability.FULL_RANGE_LONGS, "a long beyond 2^53");

    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable failure)
        throws Throwable {
      if (failure instanceof UnsupportedFeatureException) {
        Database database = Database.of(context);
        REFUSALS.forEach(
            (capability, words) ->
                assumeFalse(
                    !database.supports(capability) && failure.getMessage().contains(words),
                    failure.getMessage()));
      }
      throw failure;
    }
  }
}
