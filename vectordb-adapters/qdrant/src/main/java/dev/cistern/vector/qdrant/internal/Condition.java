package dev.cistern.vector.qdrant.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonPrimitive;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Lists;
import dev.cistern.vector.spi.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A condition in Qdrant's own terms, ready to be written. Keys come from {@link PayloadKeys}. */
final class Condition {
  static final Condition ALL = new Condition(0, true, out -> out.beginObject().endObject());

  /** Never sent, since Qdrant takes an empty "should" to match every point. */
  static final Condition NONE =
      new Condition(
          0,
          true,
          out -> {
            throw new IllegalStateException("A condition that matches nothing needs no request");
          });

  private final int size;
  private final boolean isClause;
  private final Request.Body json;

  private Condition(int size, boolean isClause, Request.Body json) {
    this.size = size;
    this.isClause = isClause;
    this.json = json;
  }

  /** Matches where the field, or an element of it, is this string or boolean. */
  static Condition is(String key, Object value) {
    return leaf(Map.of("key", key, "match", Map.of("value", value)));
  }

  /** Matches where the field, or an element of it, is one of these strings or integers. */
  static Condition isAnyOf(String key, List<Object> values, int longestList) {
    return or(
        Lists.split(values, longestList).stream()
            .map(part -> leaf(Map.of("key", key, "match", Map.of("any", part))))
            .toList());
  }

  /** Matches where the field holds anything but null or an empty list. */
  static Condition isPresent(String key) {
    return leaf(Map.of("is_empty", Map.of("key", key))).negate();
  }

  /** Matches where the field holds a list of two or more elements. */
  static Condition holdsSeveral(String key) {
    return leaf(Map.of("key", key, "values_count", Map.of("gt", 1)));
  }

  static Condition hasId(List<String> ids) {
    return new Condition(
        1, false, out -> PointIds.writeAll(ids, out.beginObject().name("has_id")).endObject());
  }

  static Condition inRange(String key, Range range) {
    return inAnyRange(key, List.of(range));
  }

  /** Writes the text itself, since a numeric "in" can have thousands of ranges. */
  static Condition inAnyRange(String key, List<Range> ranges) {
    if (ranges.isEmpty()) {
      return NONE;
    }
    String quoted = key.indexOf('"') < 0 ? '"' + key + '"' : new JsonPrimitive(key).toString();
    String start = "{\"key\":" + quoted + ",\"range\":";
    boolean several = ranges.size() > 1;
    return new Condition(
        ranges.size(),
        several,
        out -> {
          StringBuilder text = new StringBuilder(ranges.size() * (start.length() + 32));
          text.append(several ? "{\"should\":[" : "");
          for (Range range : ranges) {
            range.appendTo(text.append(start)).append("},");
          }
          text.setLength(text.length() - 1);
          out.encoded(text.append(several ? "]}" : "").toString().getBytes(UTF_8));
        });
  }

  static Condition and(List<Condition> operands) {
    return join("must", operands, ALL, NONE);
  }

  Condition and(Condition other) {
    return and(List.of(this, other));
  }

  static Condition or(List<Condition> operands) {
    return join("should", operands, NONE, ALL);
  }

  Condition or(Condition other) {
    return or(List.of(this, other));
  }

  /** Returns the opposite. Qdrant's "except" would miss the points that lack the field. */
  Condition negate() {
    if (equals(ALL)) {
      return NONE;
    }
    return equals(NONE) ? ALL : clause("must_not", List.of(this));
  }

  /** Returns how many conditions strict mode counts in it. */
  int size() {
    return size;
  }

  /** Writes it as the member "filter" of an open object. */
  JsonOut writeAsFilter(JsonOut out) throws IOException {
    (isClause ? this : clause("must", List.of(this))).json.write(out.name("filter"));
    return out;
  }

  private static Condition leaf(Map<String, ?> members) {
    return new Condition(1, false, out -> out.value(members));
  }

  private static Condition join(
      String name, List<Condition> operands, Condition neutral, Condition decisive) {
    List<Condition> kept = new ArrayList<>(operands.size());
    for (Condition operand : operands) {
      if (operand.equals(decisive)) {
        return decisive;
      }
      if (!operand.equals(neutral)) {
        kept.add(operand);
      }
    }
    return switch (kept.size()) {
      case 0 -> neutral;
      case 1 -> kept.get(0);
      default -> clause(name, kept);
    };
  }

  private static Condition clause(String name, List<Condition> operands) {
    int size = 0;
    for (Condition operand : operands) {
      size += operand.size;
    }
    return new Condition(
        size,
        true,
        out -> {
          out.beginObject().beginArray(name);
          for (Condition operand : operands) {
            operand.json.write(out);
          }
          out.endArray().endObject();
        });
  }
}
