package dev.cistern.vector.opensearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Metric;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls by id, where an id alone does not say which document is meant or where it is. */
class AliasAndRoutingTest extends IndexTest {
  private static final List<String> EIGHT = List.of("0", "1", "2", "3", "4", "5", "6", "7");

  @Test
  void anAliasesFilterBindsEveryOperation() {
    create("", "", "");
    write("'team':'red'", "'team':'blue'");

    assertBound(alias("'filter':{'bool':{'filter':[{'term':{'team.keyword':'red'}}]}}"));
  }

  @Test
  void itDoesSoOnAnIndexMadeHereToo() {
    store
        .createCollection(name, 2, Metric.EUCLIDEAN)
        .upsert(List.of(record("0", Map.of("team", "red")), record("1", Map.of("team", "blue"))));

    assertBound(alias("'filter':{'terms':{'terms':['4:teamsred']}}"));
  }

  private void assertBound(VectorCollection red) {
    assertThat(red.fetch(List.of("0", "1"))).extracting(VectorRecord::id).containsExactly("0");
    assertRefused(
        red, List.of(record("1", Map.of("team", "red"))), "\"1\"", "outside the alias's filter");
    assertRefused(red, List.of(record("2", Map.of("team", "blue"))), "\"2\"", "alias's filter");
    assertRefused(red, List.of(record("0", Map.of("team", "blue"))), "\"0\"", "alias's filter");

    red.upsert(record("2", Map.of("team", "red")));
    assertFinds(red, Filter.ALL, "0", "2");

    red.delete(List.of("0", "1"));
    assertThat(other.dump(name)).containsOnlyKeys("1", "2");

    red.deleteAll();
    assertThat(other.dump(name)).containsOnlyKeys("1");
  }

  @Test
  void aSearchThroughAnAliasLooksPastNearerDocumentsOutsideIt() {
    create("", "", "");
    write(IntStream.range(0, 150).mapToObj(i -> "'n':" + i).toArray(String[]::new));
    VectorCollection far = alias("'filter':{'range':{'n':{'gte':148}}}");

    assertFinds(far, Filter.ALL, "148", "149");
    far.upsert(far.scan().toList());
    assertRefused(far, List.of(record("new", Map.of("n", 200))), "write to the index itself");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "'_routing':{'required':true},"})
  void routedDocumentsAreFetchedReplacedAndDeletedWhereTheyAre(String mapping) {
    create("'number_of_shards':4,", mapping, "");
    route("shop7", EIGHT);
    VectorCollection docs = store.collection(name);
    Object stored = other.dump(name);

    List<VectorRecord> fetched = docs.fetch(EIGHT);
    docs.upsert(fetched);

    assertThat(fetched).hasSize(8);
    assertThat(other.dump(name)).hasSize(8).isEqualTo(stored);

    docs.delete(EIGHT);

    assertThat(docs.count()).isZero();
  }

  @Test
  void aRoutedDocumentThatIsNotVisibleYetIsReplacedToo() {
    create("'number_of_shards':4,'refresh_interval':-1,", "", "");
    VectorCollection docs = store.collection(name);
    other.send("PUT", name + "/_doc/0?routing=shop7", "{'v':[1,2]}");

    docs.upsert(List.of(record("0", Map.of()), record("new", Map.of())));

    assertThat(other.dump(name)).containsOnlyKeys("0@shop7", "new");
  }

  @Test
  void whereRoutingIsRequiredANewRecordNeedsAnAliasThatRoutes() {
    create("'number_of_shards':4,", "'_routing':{'required':true},", "");
    List<VectorRecord> records = List.of(record("new", Map.of()));

    assertRefused(store.collection(name), records, "new", "routing");
    VectorCollection shop = alias("'routing':'shop7'");
    shop.upsert(records);
    shop.upsert(shop.fetch(List.of("new")));

    assertThat(other.dump(name)).containsOnlyKeys("new@shop7");
  }

  @Test
  void anIdOfSeveralDocumentsIsNeverTakenForOneOfThem() {
    create("'number_of_shards':4,'max_result_window':3,", "", "");
    route("shop7", List.of("0", "1", "2", "3"));
    route("shop1", List.of("2"));
    VectorCollection docs = store.collection(name);

    assertThat(docs.scan().map(VectorRecord::id)).containsExactly("0", "1", "2", "2", "3");
    for (Runnable call :
        List.<Runnable>of(
            () -> docs.fetch("2"),
            () -> docs.upsert(record("2", Map.of())),
            () -> docs.deleteWhere(Filter.eq("shop", "shop1")))) {
      assertThatThrownBy(call::run).hasMessageContaining("several documents have the id \"2\"");
    }
    docs.delete("2");
    assertThat(docs.scan().map(VectorRecord::id)).containsExactly("0", "1", "3");
  }

  private void route(String shop, List<String> ids) {
    String lines = "{'index':{'_id':'%s','routing':'%s'}}\n{'v':[1,2],'shop':'%2$s'}\n";
    other.bulk(
        name, ids.stream().map(id -> lines.formatted(id, shop)).collect(Collectors.joining()));
  }

  private VectorCollection alias(String definition) {
    other.send("PUT", name + "/_alias/" + name + "-part", "{" + definition + "}");
    return store.collection(name + "-part");
  }
}
