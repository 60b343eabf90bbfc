package dev.cistern.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ValuesTest {
  private static final float[] VECTOR = {1, 2};

  @Test
  void badVectorsNameTheRecord() {
    for (float[] bad : new float[][] {null, {1, Float.NaN}, {Float.POSITIVE_INFINITY}}) {
      assertThatThrownBy(() -> new VectorRecord("doc-7", bad))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("doc-7");
    }
  }

  @Test
  void badMetadataNamesTheRecordAndTheField() {
    for (Object bad :
        Arrays.asList(
            null,
            Double.NaN,
            Arrays.asList(1, null),
            Map.of("net", Double.NaN),
            BigDecimal.ONE,
            "\ud83d")) {
      assertThatThrownBy(
              () -> new VectorRecord("doc-7", VECTOR, Collections.singletonMap("price", bad)))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContainingAll("doc-7", "price");
    }
  }

  @Test
  void aValueThatContainsItselfIsRefused() {
    List<Object> loop = new ArrayList<>();
    loop.add(loop);
    assertThatThrownBy(() -> new VectorRecord("a", VECTOR, Map.of("loop", loop)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("loop", "32");
  }

  @Test
  void otherTypesHaveOneSpellingInRecordsAndFilters() {
    Instant noon = Instant.parse("2031-04-17T12:00:00Z");
    Map<Object, Object> spellings =
        Map.of(
            UUID.fromString("0F8FAD5B-D9CB-469F-A165-70867728950E"),
            "0f8fad5b-d9cb-469f-a165-70867728950e",
            Metric.DOT_PRODUCT,
            "DOT_PRODUCT",
            LocalDate.of(2031, 4, 17),
            "2031-04-17",
            LocalDateTime.of(2031, 4, 17, 12, 0),
            "2031-04-17T12:00:00",
            OffsetDateTime.parse("2031-04-17T14:00+02:00"),
            noon,
            ZonedDateTime.parse("2031-04-17T14:00+02:00[Europe/Paris]"),
            noon,
            Date.from(noon),
            noon);
    spellings.forEach(
        (given, kept) -> {
          Map<String, Object> metadata =
              new VectorRecord("a", VECTOR, Map.of("x", given)).metadata();
          assertThat(metadata).containsEntry("x", kept);
          assertThat(Filter.eq("x", given).matches(metadata)).isTrue();
        });
  }

  @Test
  void aNameMatchesAKeyOfThatNameOrANestedOne() {
    for (Map<String, ?> stored :
        List.of(
            Map.of("a.b.c", 1),
            Map.of("a", Map.of("b.c", 1)),
            Map.of("a.b", Map.of("c", List.of(0, 1))),
            Map.of("a", List.of("x", Map.of("b", Map.of("c", 1)))))) {
      assertThat(Filter.eq("a.b.c", 1).matches(stored)).as("%s", stored).isTrue();
      assertThat(Filter.eq("a", 1).matches(stored)).isFalse();
    }
    assertThat(Filter.eq("a", 1).matches(Map.of("a", List.of(List.of(1))))).isFalse();
  }

  @Test
  void stringsAreOrderedByCodePoint() {
    assertThat(Filter.gt("s", "\uffff").matches(Map.of("s", "😀"))).isTrue();
    assertThat(Filter.gt("s", "😀").matches(Map.of("s", "😁"))).isTrue();
  }

  @Test
  void idsThatUtf8WouldMergeAreRefused() {
    for (String bad : Arrays.asList(null, "", "a\ud83d", "\ude00a")) {
      assertThatThrownBy(() -> new VectorRecord(bad, VECTOR))
          .isInstanceOf(InvalidInputException.class);
    }
  }

  @Test
  void smallNumbersWidenToWhatTheUserWrote() {
    assertThat(new VectorRecord("a", VECTOR, Map.of("i", 1, "f", 1.1f)).metadata())
        .isEqualTo(Map.of("i", 1L, "f", 1.1));
  }

  @Test
  void aRecordIsUnaffectedByReuseOfItsArray() {
    float[] buffer = {1, 2};
    VectorRecord record = new VectorRecord("a", buffer);
    buffer[0] = 9;
    record.vector()[1] = 9;

    assertThat(record.vector()).containsExactly(1, 2);
  }

  @Test
  void filtersCompareByExactValue() {
    Map<String, Object> stored =
        Map.of("wide", 9007199254740993L, "one", 1.0, "tags", List.of("a", "b"));

    assertThat(Filter.eq("one", 1).matches(stored)).isTrue();
    assertThat(Filter.eq("one", "1").matches(stored)).isFalse();
    assertThat(Filter.gt("wide", 9007199254740992.0).matches(stored)).isTrue();
    assertThat(Filter.eq("tags", "b").matches(stored)).isTrue();
    assertThat(Filter.ne("absent", 1).matches(stored)).isTrue();
    assertThat(Filter.lt("absent", 1).matches(stored)).isFalse();
  }

  @Test
  void aSecondWhereNarrowsTheFirst() {
    Query query = Query.nearest(VECTOR, 1).where(Filter.eq("tenant", "a")).where(Filter.eq("n", 1));

    assertThat(query.filter()).isEqualTo(Filter.and(Filter.eq("tenant", "a"), Filter.eq("n", 1)));
  }
}
