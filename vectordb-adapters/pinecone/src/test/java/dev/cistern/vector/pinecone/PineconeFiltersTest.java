package dev.cistern.vector.pinecone;

import static com.github.tomakehurst.wiremock.client.WireMock.containing;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static dev.cistern.vector.wiremock.Json.json;
import static dev.cistern.vector.wiremock.Json.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.cistern.vector.Filter;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Query;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PineconeFiltersTest extends MockedPinecone {
  private static final String DELETE = "/vectors/delete";

  static Stream<Arguments> translations() {
    return Stream.of(
        arguments(Filter.eq("a", "it's \"C:\\x\"\n"), "{'a':{'$eq':'it\\'s \"C:\\\\x\"\\n'}}"),
        arguments(Filter.ne("a", true), orAbsent("'$ne':true")),
        arguments(Filter.notIn("a", "x", "y"), orAbsent("'$nin':['x','y']")),
        arguments(
            Filter.and(
                Filter.gt("a", 1), Filter.gte("b", 2), Filter.lt("c", 2.5), Filter.lte("d", 4)),
            "{'$and':[{'a':{'$gt':1}},{'b':{'$gte':2}},{'c':{'$lt':2.5}},{'d':{'$lte':4}}]}"),
        arguments(
            Filter.in("a", 1, 2, "x", true),
            "{'$or':[{'a':{'$in':[1,2]}},{'a':{'$eq':'x'}},{'a':{'$eq':true}}]}"));
  }

  private static String orAbsent(String test) {
    return "{'$or':[{'a':{" + test + "}},{'a':{'$exists':false}}]}";
  }

  @ParameterizedTest
  @MethodSource("translations")
  void translates(Filter filter, String expected) {
    VectorCollection docs = docs();
    stub(DELETE, reply(200, "{}"));
    stub("/query", reply(200, "{}"));

    docs.deleteWhere(filter);
    assertThat(docs.search(Query.nearest(VECTOR, 1).where(filter))).isEmpty();

    assertThat(bodies(DELETE)).containsExactly(json("{'filter':" + expected + "}"));
    assertThat(bodies("/query").get(0).get("filter")).isEqualTo(json(expected));
  }

  @Test
  void listsAboveTheLimitAreSplit() {
    VectorCollection docs = docs();
    stub(DELETE, reply(200, "{}"));
    List<Integer> values = IntStream.range(0, 10_002).boxed().toList();

    docs.deleteWhere(Filter.in("a", values));
    docs.deleteWhere(Filter.notIn("a", values));

    assertThat(bodies(DELETE))
        .flatMap(
            body ->
                List.of(
                    body.at("/filter/$or/1/a/$in").size(),
                    body.at("/filter/$or/0/$and/1/a/$nin").size()))
        .containsExactly(2, 0, 0, 2);
  }

  @Test
  void whatPineconeCannotExpressIsRefused() {
    VectorCollection docs = docs();
    for (Filter filter : List.of(Filter.eq("$or", 1), Filter.eq("a", 9007199254740993L))) {
      assertThatThrownBy(() -> docs.deleteWhere(filter))
          .isInstanceOf(UnsupportedFeatureException.class);
    }
  }

  static Stream<String> specsThatIndexOnlyGenre() {
    return Stream.of(
        serverless(",'schema':{'fields':{'genre':{'filterable':true}}}"),
        POD.replace("}}", ",'metadata_config':{'indexed':['genre']}}}"));
  }

  @ParameterizedTest
  @MethodSource("specsThatIndexOnlyGenre")
  void fieldThatTheIndexIgnoresIsRefused(String spec) {
    VectorCollection docs = docs("cosine", spec);
    stub(DELETE, reply(200, "{}"));

    docs.deleteWhere(Filter.eq("genre", "drama"));
    assertThatThrownBy(() -> docs.deleteWhere(Filter.ne("owner", "me")))
        .isInstanceOf(UnsupportedFeatureException.class);
    assertThat(bodies(DELETE)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"blue", ".."})
  void fieldThatTheNamespaceIgnoresIsRefused(String name) {
    VectorCollection docs = docs().namespace(name);
    String described = "{'name':'" + name + "','schema':{'fields':{'genre':{'filterable':true}}}}";
    stub("/namespaces/blue", reply(200, described));
    stub("/namespaces", reply(200, "{'namespaces':[" + described + "]}"));
    stub(DELETE, reply(200, "{}"));
    Filter other = Filter.ne("owner", "me");

    docs.deleteWhere(Filter.eq("genre", "drama"));
    for (ThrowingCallable call :
        List.<ThrowingCallable>of(
            () -> docs.deleteWhere(other),
            () -> docs.count(other),
            () -> docs.scan(other).toList(),
            () -> docs.search(Query.nearest(VECTOR, 1).where(other)))) {
      assertThatThrownBy(call)
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContainingAll("owner", "namespace can filter");
    }
    assertThat(bodies(DELETE)).hasSize(1);
  }

  @Test
  void namespacesSchemaReplacesTheIndexs() {
    VectorCollection docs =
        docs("cosine", serverless(",'schema':{'fields':{'genre':{'filterable':true}}}"));
    stub("/namespaces/own", reply(200, "{'schema':{'fields':{'owner':{'filterable':true}}}}"));
    stub("/namespaces/plain", reply(200, "{}"));
    stub(DELETE, reply(200, "{}"));

    docs.namespace("own").deleteWhere(Filter.ne("owner", "me"));
    assertThatThrownBy(() -> docs.namespace("plain").deleteWhere(Filter.ne("owner", "me")))
        .hasMessageContaining("index can filter");
    assertThat(bodies(DELETE)).hasSize(1);
  }

  @Test
  void searchesRememberANamespacesSchemaButDeletesDoNot() {
    VectorCollection blue = docs().namespace("blue");
    Filter other = Filter.ne("owner", "me");
    stub("/namespaces/blue", reply(200, "{}"));
    stub("/query", reply(200, "{'matches':[{'id':'a','score':1}]}"));
    blue.search(Query.nearest(VECTOR, 1).where(other));
    blue.search(Query.nearest(VECTOR, 1).where(other));
    assertThat(requests("/namespaces/blue")).hasSize(1);

    stub("/namespaces/blue", reply(200, "{'schema':{'fields':{'genre':{'filterable':true}}}}"));
    assertThatThrownBy(() -> blue.deleteWhere(other))
        .isInstanceOf(UnsupportedFeatureException.class);
  }

  @Test
  void podsRefuseADeleteThatNeedsAScanBeforeAnyOfItIsDone() {
    VectorCollection docs = docs("cosine", POD);

    for (Filter undecided : List.of(Filter.gt("a", "x"), Filter.ne("a", Instant.EPOCH))) {
      assertThatThrownBy(() -> docs.deleteWhere(Filter.or(Filter.eq("genre", "x"), undecided)))
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContaining("pod-based");
    }
    assertThat(requests(DELETE)).isEmpty();
  }

  @Test
  void podsOpenAndRefuseAMisspeltNegationByQueries() {
    VectorCollection docs = docs("cosine", POD);
    MOCK.stubFor(
        post("/query")
            .atPriority(1)
            .withRequestBody(containing("tennant"))
            .willReturn(reply(200, "{}")));

    assertThatThrownBy(() -> docs.deleteWhere(Filter.ne("tennant", "acme")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("tennant");
    assertThat(requests(DELETE)).isEmpty();
  }

  static Stream<Arguments> negatedRanges() {
    return Stream.of(
        arguments(Filter.gt("a", 1), "'$lte':1"),
        arguments(Filter.gte("a", 1), "'$lt':1"),
        arguments(Filter.lt("a", 1), "'$gte':1"),
        arguments(Filter.lte("a", 1), "'$gt':1"));
  }

  @ParameterizedTest
  @MethodSource("negatedRanges")
  void podsTakeANegatedRangeOnlyWhileTheFieldHoldsOnlyNumbers(Filter range, String opposite) {
    VectorCollection docs = docs("cosine", POD);
    stub(DELETE, reply(200, "{}"));
    AtomicInteger present = new AtomicInteger(5);
    MOCK.answer(
        post("/describe_index_stats"),
        request -> {
          int count = request.getBodyAsString().contains("$exists") ? present.get() : 5;
          return reply(200, "{'namespaces':{'':{'vectorCount':" + count + "}}}");
        });

    docs.deleteWhere(Filter.not(range));
    present.incrementAndGet();
    assertThatThrownBy(() -> docs.deleteWhere(Filter.not(range)))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContaining("not numbers");

    assertThat(bodies(DELETE)).containsExactly(json("{'filter':" + orAbsent(opposite) + "}"));
  }
}
