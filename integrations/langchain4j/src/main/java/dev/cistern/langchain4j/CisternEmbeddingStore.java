package dev.cistern.langchain4j;

import static dev.langchain4j.internal.ValidationUtils.ensureConsistentSizes;
import static dev.langchain4j.internal.ValidationUtils.ensureNotNull;

import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Query;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.store.embedding.CosineSimilarity;
import dev.langchain4j.store.embedding.EmbeddingMatch;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import dev.langchain4j.store.embedding.EmbeddingSearchResult;
import dev.langchain4j.store.embedding.EmbeddingStore;
import dev.langchain4j.store.embedding.RelevanceScore;
import dev.langchain4j.store.embedding.filter.Filter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A thread-safe {@link EmbeddingStore} on one namespace of a {@link VectorCollection}. It holds
 * nothing that needs closing, and fails with the collection's exceptions.
 *
 * <p>A score is LangChain4j's relevance, {@code (1 + cosine) / 2}, whatever the collection's
 * metric.
 */
public final class CisternEmbeddingStore implements EmbeddingStore<TextSegment> {
  // An upsert has one deadline, which a whole corpus would miss. A load has one for each chunk.
  static final int LARGEST_UPSERT = 5_000;

  private final VectorCollection collection;
  private final boolean scoresAreCosines;
  private final boolean returnsEmbeddings;

  private CisternEmbeddingStore(VectorCollection collection, boolean returnsEmbeddings) {
    this.collection = collection;
    this.scoresAreCosines = collection.info().metric() == Metric.COSINE;
    this.returnsEmbeddings = returnsEmbeddings;
  }

  /** Returns a store on a collection, or on a namespace of one. */
  public static CisternEmbeddingStore of(VectorCollection collection) {
    return new CisternEmbeddingStore(ensureNotNull(collection, "collection"), true);
  }

  /**
   * Returns a view whose matches have a null embedding. On a cosine collection that makes replies
   * much smaller.
   */
  public CisternEmbeddingStore withoutEmbeddingsInMatches() {
    return new CisternEmbeddingStore(collection, false);
  }

  @Override
  public String add(Embedding embedding) {
    return add(embedding, null);
  }

  @Override
  public void add(String id, Embedding embedding) {
    collection.upsert(Segments.record(id, embedding, null));
  }

  @Override
  public String add(Embedding embedding, @Nullable TextSegment segment) {
    String id = UUID.randomUUID().toString();
    collection.upsert(Segments.record(id, embedding, segment));
    return id;
  }

  @Override
  public List<String> addAll(List<Embedding> embeddings) {
    return addAll(embeddings, null);
  }

  @Override
  public void addAll(
      @Nullable List<String> ids,
      @Nullable List<Embedding> embeddings,
      @Nullable List<TextSegment> segments) {
    ensureConsistentSizes(ids, embeddings, segments);
    if (ids == null || embeddings == null || ids.isEmpty()) {
      return;
    }
    List<VectorRecord> records = new ArrayList<>(ids.size());
    for (int i = 0; i < ids.size(); i++) {
      TextSegment segment = segments == null ? null : segments.get(i);
      records.add(Segments.record(ids.get(i), embeddings.get(i), segment));
    }
    if (records.size() <= LARGEST_UPSERT) {
      collection.upsert(records);
    } else {
      collection.load(records.iterator());
    }
  }

  @Override
  public void removeAll(@Nullable Collection<String> ids) {
    if (ids != null) {
      collection.delete(ids);
    }
  }

  @Override
  public void removeAll(Filter filter) {
    dev.cistern.vector.Filter condition = Filters.translate(ensureNotNull(filter, "filter"));
    if (!condition.matches(Map.of())) {
      collection.deleteWhere(condition);
      return;
    }
    Filters.negatedKeys(condition, false).distinct().forEach(this::checkSomeSegmentHas);
    // A filter such as isNotEqualTo also matches embeddings that have no segment. LangChain4j
    // wants those kept, and no filter can tell them from segments that have no metadata.
    collection.delete(
        collection
            .scan(condition)
            .filter(found -> found.text().isPresent() || !found.metadata().isEmpty())
            // A boolean is shown as "true", so isNotEqualTo("true") is meant to keep it.
            .filter(found -> condition.matches(Segments.shown(found.metadata())))
            .map(VectorRecord::id)
            .toList());
  }

  @Override
  public void removeAll() {
    collection.deleteAll();
  }

  @Override
  public EmbeddingSearchResult<TextSegment> search(EmbeddingSearchRequest request) {
    return result(request, collection.search(query(request)));
  }

  /** Searches without blocking. Failures come through the future; cancelling it ends the call. */
  @Override
  public CompletableFuture<EmbeddingSearchResult<TextSegment>> searchAsync(
      EmbeddingSearchRequest request) {
    CompletableFuture<List<Match>> call;
    try {
      call = collection.searchAsync(query(request));
    } catch (RuntimeException refused) {
      return CompletableFuture.failedFuture(refused);
    }
    CompletableFuture<EmbeddingSearchResult<TextSegment>> result =
        call.thenApply(matches -> result(request, matches));
    // Cancellation does not travel up a chain by itself. This does nothing to a finished call.
    var unused = result.whenComplete((found, failure) -> call.cancel(true));
    return result;
  }

  /** A misspelt key would match every segment, which the collection's own delete refuses too. */
  private void checkSomeSegmentHas(String key) {
    dev.cistern.vector.Filter hasKey = Filters.hasValue(key);
    if (collection.scan().noneMatch(found -> hasKey.matches(found.metadata()))
        && collection.scan().findAny().isPresent()) {
      throw new InvalidInputException(
          "No segment has the key \"" + key + "\", so its negation matches every one", null, null);
    }
  }

  private Query query(EmbeddingSearchRequest request) {
    Query query =
        Query.nearest(request.queryEmbedding().vector(), request.maxResults())
            .withVectors(returnsEmbeddings || !scoresAreCosines);
    return request.filter() == null ? query : query.where(Filters.translate(request.filter()));
  }

  private EmbeddingSearchResult<TextSegment> result(
      EmbeddingSearchRequest request, List<Match> matches) {
    List<EmbeddingMatch<TextSegment>> relevant = new ArrayList<>(matches.size());
    for (Match match : matches) {
      Embedding embedding = match.vector().map(Embedding::from).orElse(null);
      double cosine =
          scoresAreCosines
              ? match.score()
              : CosineSimilarity.between(request.queryEmbedding(), embedding);
      // Rounding can leave a cosine just outside its range, and minScore 0 must keep everything.
      double score = RelevanceScore.fromCosineSimilarity(Math.max(-1, Math.min(1, cosine)));
      if (score >= request.minScore()) {
        relevant.add(
            new EmbeddingMatch<>(
                score, match.id(), returnsEmbeddings ? embedding : null, Segments.segment(match)));
      }
    }
    return new EmbeddingSearchResult<>(relevant);
  }
}
