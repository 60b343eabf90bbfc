package dev.cistern.vector.opensearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Match;
import dev.cistern.vector.Query;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** In another client's index, filters see what a fetch shows, whatever the mapping makes of it. */
class MappedFiltersTest extends IndexTest {
  private static final String LONG = "z".repeat(300);
  private static final String STRINGS =
      "'red'|'Red'|'red wine'|''|'...'|7|7.0|'7'|true|null|['red','"
          + LONG
          + "']|[['red']]|'"
          + LONG
          + "'";
  private static final String NUMBERS =
      "1|1.5|-1.5|-0.0|0|'1'|''|0.1|0.10000000001|127|[2,3]|[[1]]";
  private static final String WIDE =
      NUMBERS + "|16777217|16777216|9007199254740993|9223372036854775807";

  static Stream<Arguments> mappings() {
    return Stream.of(
        arguments("{'type':'keyword'}", STRINGS),
        arguments("{'type':'keyword','ignore_above':5}", STRINGS),
        arguments("{'type':'keyword','normalizer':'lowercase'}", STRINGS),
        arguments("{'type':'keyword','index':false,'doc_values':false}", STRINGS),
        arguments("{'type':'keyword','null_value':'red'}", STRINGS),
        arguments("{'type':'text'}", STRINGS),
        arguments(
            "{'type':'text','fields':{'raw':{'type':'keyword','ignore_above':256}}}", STRINGS),
        arguments("{'type':'byte'}", NUMBERS),
        arguments("{'type':'long'}", WIDE),
        arguments("{'type':'integer','ignore_malformed':true}", WIDE + "|'red'|true"),
        arguments("{'type':'half_float'}", NUMBERS + "|2049|1e-9"),
        arguments("{'type':'float'}", WIDE + "|1e-50"),
        arguments("{'type':'double'}", WIDE + "|1e300"),
        arguments("{'type':'boolean'}", "true|false|'true'|''|[true,false]"),
        arguments(
            "{'type':'date'}",
            "'2031-04-17'|'2031-04'|'2031-04-17T23:00:00-12:00'|'2031-04-18T00:00:00+14:00'|'2031-04-25'"
                + "|'1999-01-01'|1700000000000|'1700000000000'|'999999999'|'2040-01-01'|'2100000000000'"),
        arguments("{'type':'date','format':'dd.MM.yyyy'}", "'17.04.2031'|'01.05.2031'"),
        arguments("{'type':'ip'}", "'10.0.0.9'|'10.0.0.10'"),
        arguments("{'type':'object','enabled':false}", "'red'|1|{'g':'red'}"),
        arguments("{'type':'object','dynamic':false}", "{'g':'red'}|{'g':1}|{}"),
        arguments("{'type':'flat_object'}", "{'g':'red'}|{'g':1}"),
        arguments("{'type':'geo_point'}", "{'lat':1,'lon':2}|[3,4]"),
        arguments("{'type':'nested'}", "[{'g':'red'},{'g':'blue'}]|{'g':'red','h':1}|[]"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("mappings")
  void everyComparisonAgreesWithBruteForce(String mapping, String values) {
    create("", "", "'f':" + mapping + ",");
    VectorCollection docs =
        write(
            Stream.concat(
                    Stream.of(values.split("\\|")).map(it -> "'f':" + it), Stream.of("'other':1"))
                .toArray(String[]::new));
    List<VectorRecord> shown = docs.scan().toList();
    Set<Filter> filters = new LinkedHashSet<>();
    Stream.of("red", "now", 1, 1e40, true).forEach(stray -> addFilters("f", stray, filters));
    shown.forEach(record -> addFilters("f", record.metadata().get("f"), filters));

    // One request asks them all. A search is given all that the server does not rule out.
    List<Filter> asked = List.copyOf(filters);
    List<List<Match>> results =
        docs.search(asked.stream().map(it -> Query.nearest(POINT, 50).where(it)).toList());

    for (int i = 0; i < asked.size(); i++) {
      Filter filter = asked.get(i);
      assertThat(results.get(i).stream().map(Match::id))
          .as("%s", filter)
          .containsExactlyInAnyOrderElementsOf(
              shown.stream()
                  .filter(it -> filter.matches(it.metadata()))
                  .map(VectorRecord::id)
                  .toList());
    }
    Object stored = other.dump(name);
    docs.upsert(shown);
    assertThat(other.dump(name)).isEqualTo(stored);
  }

  private static void addFilters(String field, Object value, Set<Filter> filters) {
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, inner) -> addFilters(field + "." + key, inner, filters));
    } else if (value instanceof List<?> list) {
      list.forEach(element -> addFilters(field, element, filters));
    } else if (value != null) {
      Stream.of(Filter.Operator.values())
          .filter(operator -> operator == Filter.Operator.EQ || !(value instanceof Boolean))
          .forEach(operator -> filters.add(new Filter.Compare(field, operator, value)));
    }
  }

  @Test
  void aRangeFindsAValueTooLongForItsKeyword() {
    create("", "", "");
    VectorCollection docs = write("'f':'a'", "'f':'" + LONG + "'");

    assertFinds(docs, Filter.gt("f", "m"), "1");
    docs.deleteWhere(Filter.ne("f", LONG));

    assertFinds(docs, Filter.ALL, "1");
  }

  @Test
  void aDeleteSparesWhatOnlyTheIndexTakesForAMatch() {
    create("", "", "'f':{'type':'keyword','normalizer':'lowercase'},");
    VectorCollection docs = write("'f':'red'", "'f':'Red'", "'f':[['red']]");

    docs.deleteWhere(Filter.eq("f", "red"));

    assertFinds(docs, Filter.ALL, "1", "2");
  }

  @Test
  void aDeleteSeesWhatHasNotBeenRefreshed() {
    create("'refresh_interval':-1,", "", "");
    VectorCollection docs = store.collection(name);
    other.send("PUT", name + "/_doc/a", "{'v':[1,1],'tenant':'acme'}");

    assertThatThrownBy(() -> docs.deleteWhere(Filter.ne("tennant", "acme")))
        .hasMessageContaining("no record has the field");

    other.send("PUT", name + "/_doc/b", "{'v':[1,1],'tenant':'globex'}");
    docs.deleteWhere(Filter.eq("tenant", "globex"));

    assertThat(docs.fetch(List.of("a", "b"))).extracting(VectorRecord::id).containsExactly("a");
  }

  @Test
  void countsAndDeletesOfSeveralPagesTestEveryCandidate() {
    create("'number_of_shards':2,'max_result_window':300,", "", "");
    VectorCollection docs =
        write(
            IntStream.range(0, 900)
                .mapToObj(i -> i % 10 == 0 ? "'f':[['red']]" : "'f':'red'")
                .toArray(String[]::new));

    assertThat(docs.count(Filter.eq("f", "red"))).isEqualTo(810);
    docs.deleteWhere(Filter.eq("f", "red"));
    assertThat(docs.scan().map(VectorRecord::id)).hasSize(90).allMatch(id -> id.endsWith("0"));
  }

  @Test
  void documentsOlderThanAFieldsMappingAreFound() {
    create("", "'dynamic':false,", "'sub':{'type':'text'},");
    write("'sub':'acme','late':'acme'", "'sub':'globex','late':'globex'");
    other.send(
        "PUT",
        name + "/_mapping",
        "{'properties':{'late':{'type':'keyword'},'sub':{'type':'text','fields':{'k':{'type':'keyword'}}}}}");
    VectorCollection docs = store.collection(name);

    assertFinds(docs, Filter.eq("sub", "acme"), "0");
    docs.deleteWhere(Filter.ne("late", "acme"));

    assertFinds(docs, Filter.ALL, "0");
  }

  @Test
  void aFieldThatAnotherClientHasJustAddedIsFound() {
    create("", "", "");
    VectorCollection docs = write("'old':1");

    write("'new':1");

    assertFinds(docs, Filter.eq("new", 1), "0");
  }
}
