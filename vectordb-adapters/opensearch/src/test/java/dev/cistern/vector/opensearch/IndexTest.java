package dev.cistern.vector.opensearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.Filter;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Match;
import dev.cistern.vector.Query;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;

/** An index of its own on the shared node for each test. */
abstract class IndexTest {
  static final float[] POINT = {1, 1};

  final VectorStore store = OpenSearch.builder(SharedNode.URL).replicas(0).build();
  final RawClient other = new RawClient(store);
  String name = "index" + UUID.randomUUID();

  @AfterEach
  final void dropIndex() {
    store.dropCollection(name);
    store.close();
  }

  /**
   * Has the other client make the index, with the vector {@code v}.
   *
   * @param settings further members of its settings, each followed by a comma, as are the others
   */
  final void create(String settings, String mappings, String properties) {
    other.send(
        "PUT",
        name,
        "{'settings':{%s'index.knn':true},'mappings':{%s'properties':{%s'v':%s}}}"
            .formatted(settings, mappings, properties, RawClient.VECTOR));
  }

  /** Has the other client write documents with these members, under the ids 0, 1 and so on. */
  final VectorCollection write(String... members) {
    other.bulk(
        name,
        IntStream.range(0, members.length)
            .mapToObj(i -> "{'index':{'_id':'%s'}}\n{'v':[1,%s],%s}\n".formatted(i, i, members[i]))
            .collect(Collectors.joining()));
    return store.collection(name);
  }

  static VectorRecord record(String id, Map<String, ?> metadata) {
    return new VectorRecord(id, POINT, metadata);
  }

  /** Checks that scan, search and count all see just these records. */
  static void assertFinds(VectorCollection docs, Filter filter, String... ids) {
    float[] query = new float[docs.info().dimension().orElseThrow()];
    Arrays.fill(query, 1);
    assertThat(docs.scan(filter).map(VectorRecord::id))
        .as("scan %s", filter)
        .containsExactlyInAnyOrder(ids);
    assertThat(docs.search(Query.nearest(query, 50).where(filter)).stream().map(Match::id))
        .as("search %s", filter)
        .containsExactlyInAnyOrder(ids);
    assertThat(docs.count(filter)).as("count %s", filter).isEqualTo(ids.length);
  }

  /** Checks that an upsert is refused with these words, and changes nothing. */
  final void assertRefused(VectorCollection docs, List<VectorRecord> records, String... words) {
    Object before = other.dump(name);
    assertThatThrownBy(() -> docs.upsert(records))
        .isInstanceOfAny(UnsupportedFeatureException.class, InvalidInputException.class)
        .hasMessageContainingAll(words);
    other.send("POST", name + "/_refresh", "");
    assertThat(other.dump(name)).isEqualTo(before);
  }
}
