package dev.cistern.vector.qdrant.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonPrimitive;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Lists;
import dev.cistern.vector.spi.Request;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A condition in Qdrant's own terms, ready to be written. Keys come from {@link PayloadKeys}.
 *
 * @param size how many conditions strict mode counts in it
 * @param isFilter whether it can stand as a whole filter
 */
record Condition(int size, boolean isFilter, Request.Body json) {

  /** Matches where the field, or an element of it, is this string or boolean. */
  static Clause<Condition> is(String key, Object value) {
    return leaf(Map.of("key", key, "match", Map.of("value", value)));
  }

  /** Matches where the field, or an element of it, is one of these strings or integers. */
  static Clause<Condition> isAnyOf(String key, List<Object> values, int longestList) {
    return Clause.any(
        Lists.split(values, longestList).stream()
            .map(part -> leaf(Map.of("key", key, "match", Map.of("any", part))))
            .toList());
  }

  /** Matches where the field holds anything but null or an empty list. */
  static Clause<Condition> isPresent(String key) {
    return leaf(Map.of("is_empty", Map.of("key", key))).not();
  }

  /** Matches where the field holds a list of two or more elements. */
  static Clause<Condition> holdsSeveral(String key) {
    return leaf(Map.of("key", key, "values_count", Map.of("gt", 1)));
  }

  /** Matches where the field holds a time. An index of numbers takes each of them for one. */
  static Clause<Condition> holdsATime(String key) {
    String epoch = Instant.EPOCH.toString();
    return leaf(Map.of("key", key, "range", Map.of("lt", epoch)))
        .or(leaf(Map.of("key", key, "range", Map.of("gte", epoch))));
  }

  static Clause<Condition> hasId(List<String> ids) {
    return leaf(Map.of("has_id", PointIds.json(ids)));
  }

  static Clause<Condition> inRange(String key, Range range) {
    return inAnyRange(key, List.of(range));
  }

  /** Writes the text itself, since a numeric "in" can have thousands of ranges. */
  static Clause<Condition> inAnyRange(String key, List<Range> ranges) {
    if (ranges.isEmpty()) {
      return Clause.nothing();
    }
    String quoted = key.indexOf('"') < 0 ? '"' + key + '"' : new JsonPrimitive(key).toString();
    String start = "{\"key\":" + quoted + ",\"range\":";
    boolean several = ranges.size() > 1;
    Request.Body json =
        out -> {
          StringBuilder text = new StringBuilder(ranges.size() * (start.length() + 32));
          text.append(several ? "{\"should\":[" : "");
          for (Range range : ranges) {
            range.appendTo(text.append(start)).append("},");
          }
          text.setLength(text.length() - 1);
          out.encoded(text.append(several ? "]}" : "").toString().getBytes(UTF_8));
        };
    return Clause.of(new Condition(ranges.size(), several, json));
  }

  /** Writes a clause as the member "filter" of an open object. */
  static JsonOut write(Clause<Condition> where, JsonOut out) throws IOException {
    Condition whole = where.fold(it -> it, Condition::join);
    (whole.isFilter ? whole : join(Clause.Join.AND, List.of(whole))).json.write(out.name("filter"));
    return out;
  }

  private static Clause<Condition> leaf(Map<String, ?> members) {
    return Clause.of(new Condition(1, false, out -> out.value(members)));
  }

  /** Qdrant's other negation, "except", would miss the points that lack the field. */
  private static Condition join(Clause.Join join, List<Condition> operands) {
    String name =
        switch (join) {
          case AND -> "must";
          case OR -> "should";
          case NOT -> "must_not";
        };
    Request.Body json =
        out -> {
          out.beginObject().beginArray(name);
          for (Condition operand : operands) {
            operand.json.write(out);
          }
          out.endArray().endObject();
        };
    return new Condition(operands.stream().mapToInt(Condition::size).sum(), true, json);
  }
}
