package dev.cistern.vector.weaviate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.client.WireMock;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Match;
import dev.cistern.vector.Query;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.wiremock.RecordedServer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Values that the server would change, or take for another type. */
class WeaviateValuesTest extends WeaviateFixture {
  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("weaviate");

  @Override
  RecordedServer server() {
    return SERVER;
  }

  @Test
  void keysThatAreNewToAMapKeepTheirValues() {
    VectorCollection docs = own();
    VectorRecord first = new VectorRecord(uuid(0), V, Map.of("file", Map.of()));
    docs.upsert(first);
    Map<String, ?> file =
        Map.of(
            "md5", "9E107D9D372BB6826BD81D3542A419D6",
            "spelt", "2024-01-01T00:00:00.000Z",
            "seen", Instant.parse("2024-01-01T00:00:00.250Z"),
            "Pages", List.of(1, 2),
            "none", List.of(),
            "odd key", Map.of("", true, "cistern_k_61", -0.0),
            "inner", Map.of());
    VectorRecord second = new VectorRecord(uuid(1), V, Map.of("file", new TreeMap<>(file)));

    docs.upsert(second);

    assertThat(docs.scan()).containsExactly(first, second);
    assertFinds(docs, Filter.eq("file.Pages", 2), 1);
    assertThatThrownBy(
            () -> docs.upsert(new VectorRecord(uuid(2), V, Map.of("file", Map.of("md5", 1)))))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContainingAll("\"file.md5\"", "fixed type text");
  }

  @Test
  void mapsThatLookLikeAPlaceOrAPhoneNumberStayMaps() {
    VectorCollection docs = own();
    VectorRecord first =
        new VectorRecord(
            uuid(0),
            V,
            Map.of(
                "at", Map.of("latitude", 52.123456789, "longitude", 4),
                "call", Map.of("input", "a")));
    VectorRecord second =
        new VectorRecord(uuid(1), V, Map.of("call", Map.of("input", "b", "defaultCountry", "c")));

    docs.upsert(first);
    docs.upsert(second);

    assertThat(docs.scan()).containsExactly(first, second);
    assertFinds(docs, Filter.gt("at.latitude", 52), 0);
  }

  @Test
  void anEmptyListTakesItsTypeFromTheRestOfItsUpsert() {
    VectorCollection docs = own();
    List<List<Integer>> pages = List.of(List.of(), List.of(), List.of(1), List.of());
    List<VectorRecord> records =
        IntStream.range(0, pages.size())
            .mapToObj(n -> new VectorRecord(uuid(n), V, Map.of("pages", pages.get(n))))
            .toList();

    docs.upsert(records);

    assertThat(docs.scan()).isEqualTo(records);
  }

  @Test
  void minusZeroComesBackAndEqualsZero() {
    VectorCollection docs = own();
    VectorRecord record = new VectorRecord(uuid(0), V, Map.of("n", -0.0));
    docs.upsert(record);

    assertThat(docs.fetch(uuid(0))).contains(record);
    assertFinds(docs, Filter.eq("n", 0), 0);
    assertFinds(docs, Filter.lt("n", 0));
  }

  @Test
  void instantsThatTheIndexCannotOrderAreRefused() {
    VectorCollection docs = own();
    Instant first = Instant.parse("1677-09-21T00:12:43.145224192Z");
    Instant last = Instant.parse("2262-04-11T23:47:16.854775807Z");
    VectorRecord record = new VectorRecord(uuid(0), V, Map.of("days", List.of(first, last)));
    docs.upsert(record);

    assertThat(docs.fetch(uuid(0))).contains(record);
    assertFinds(docs, Filter.and(Filter.gte("days", last), Filter.lte("days", first)), 0);
    assertFinds(docs, Filter.or(Filter.gt("days", last), Filter.gte("days", last.plusNanos(1))));
    for (Instant outside : List.of(first.minusNanos(1), last.plusNanos(1))) {
      assertThatThrownBy(() -> docs.upsert(new VectorRecord("a", V, Map.of("day", outside))))
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContaining("2262");
    }
  }

  @Test
  void aDeleteSparesWhatAnotherClientPutWhereTheIndexMisplacesIt() {
    VectorCollection docs = own();
    Instant today = Instant.parse("2024-01-01T00:00:00Z");
    docs.upsert(
        new VectorRecord(
            uuid(0), V, Map.of("expires", Instant.EPOCH, "hold", "x", "owner", "acme")));
    docs.upsert(new VectorRecord(uuid(1), V, Map.of("expires", today, "hold", "x")));
    raw(
        "POST",
        "/v1/objects",
        """
        {'class':'Docs','tenant':'cistern_default','id':'%s','vector':[1,1],
         'properties':{'expires':'9999-12-31T00:00:00Z','hold':'','owner':'acme '}}
        """
            .formatted(uuid(2)));

    docs.deleteWhere(Filter.lt("expires", today));
    assertFinds(docs, Filter.ALL, 1, 2);
    docs.deleteWhere(Filter.ne("hold", ""));
    docs.deleteWhere(Filter.eq("owner", "acme"));
    assertFinds(docs, Filter.ALL, 2);
  }

  @Test
  void readsTellAnotherClientsStringsAndDatesFromThoseThatTheIndexTakesThemFor() {
    VectorCollection docs = own();
    Instant today = Instant.parse("2027-01-01T00:00:00Z");
    docs.upsert(
        new VectorRecord(
            uuid(0),
            V,
            Map.of("owner", "acme", "tags", List.of("a", " b"), "expires", Instant.EPOCH)));
    docs.upsert(new VectorRecord(uuid(1), V, Map.of("owner", "globex", "expires", today)));
    assertFinds(docs, Filter.and(Filter.eq("owner", "acme"), Filter.lt("expires", today)), 0);
    raw(
        "POST",
        "/v1/objects",
        """
        {'class':'Docs','tenant':'cistern_default','id':'%s','vector':[1,1],
         'properties':{'expires':'9999-12-31T00:00:00Z','tags':['x','\\ta'],'owner':'acme '}}
        """
            .formatted(uuid(2)));

    assertFinds(docs, Filter.eq("owner", "acme"), 0);
    assertFinds(docs, Filter.eq("owner", "acme "), 2);
    assertFinds(docs, Filter.notIn("owner", "acme", "globex"), 2);
    assertFinds(docs, Filter.eq("tags", "a"), 0);
    assertFinds(docs, Filter.lt("expires", today), 0);
    assertFinds(docs, Filter.gte("expires", today), 1, 2);
    docs.deleteWhere(Filter.ne("owner", "acme"));
    assertFinds(docs, Filter.ALL, 0);
  }

  @Test
  void aRangeOfDatesWithBothBoundsIsLeftToTheIndex() {
    VectorCollection docs = own();
    Instant today = Instant.parse("2027-01-01T00:00:00Z");
    docs.upsert(
        IntStream.range(0, 12)
            .mapToObj(
                i ->
                    new VectorRecord(
                        uuid(i), new float[] {1, i}, Map.of("at", today.plusSeconds(i))))
            .toList());
    Filter last =
        Filter.and(Filter.gt("at", today.plusSeconds(10)), Filter.lt("at", today.plusSeconds(60)));

    assertThat(docs.search(Query.nearest(V, 1).where(last)))
        .map(Match::id)
        .containsExactly(uuid(11));
    assertThat(
            SERVER
                .mock()
                .requests(WireMock.postRequestedFor(WireMock.urlPathMatching(".*/Search"))))
        .hasSize(1);

    // The index keeps nanoseconds in 64 bits, so it takes this for a time within the range.
    Instant far = today.plusSeconds(30).plusNanos(Long.MAX_VALUE).plusNanos(Long.MAX_VALUE);
    raw(
        "POST",
        "/v1/objects",
        "{'class':'Docs','tenant':'cistern_default','id':'%s','vector':[1,1],'properties':{'at':'%s'}}"
            .formatted(uuid(12), far));
    assertFinds(docs, last, 11);
    docs.deleteWhere(last);
    assertFinds(docs, Filter.gt("at", today.plusSeconds(9)), 10, 12);
  }

  @Test
  void aCountOfValuesThatTheIndexTellsApartReadsNoObjectsBack() {
    VectorCollection docs = own();
    docs.upsert(new VectorRecord(uuid(0), V, Map.of("tags", List.of("a", " b"))));

    assertThat(docs.count(Filter.eq("tags", "a"))).isOne();
    assertThat(
            SERVER
                .mock()
                .requests(WireMock.postRequestedFor(WireMock.urlPathMatching(".*/Search"))))
        .isEmpty();
  }

  @Test
  void anotherClientsDatesAreInstantsInAnyYear() {
    foreignClass("Docs", "l2-squared");
    foreignObjects(
        "Docs",
        "'day':'9999-12-31T00:00:00Z'",
        "'day':'0001-01-01T00:00:00Z'",
        "'day':'2024-01-01T01:00:00+01:00'");
    VectorCollection docs = store.collection("docs");
    String day = "2024-01-01T00:00:00Z";

    docs.upsert(docs.scan().toList());

    assertFinds(docs, Filter.gt("day", Instant.parse(day)), 0);
    assertFinds(docs, Filter.lt("day", Instant.parse(day)), 1);
    assertFinds(docs, Filter.eq("day", Instant.parse(day)), 2);
    for (Runnable withAString :
        List.<Runnable>of(
            () -> docs.count(Filter.eq("day", day)),
            () -> docs.search(Query.nearest(V, 1).where(Filter.gt("day", day))),
            () -> docs.deleteWhere(Filter.ne("day", day)),
            () -> docs.upsert(new VectorRecord(uuid(2), V, Map.of("day", day))))) {
      assertThatThrownBy(withAString::run)
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContainingAll("\"day\"", "give an Instant");
    }
    assertThat(docs.count()).isEqualTo(3);
  }
}
