package dev.cistern.vector.testkit;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.cistern.vector.Capabilities;
import dev.cistern.vector.Filter;
import dev.cistern.vector.VectorRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Seeded records as other clients write them, and filters on whatever is shown of them. */
final class RawData {
  // The first five fields keep to one type, which every server can take.
  private static final Map<String, String> CHOICES = new LinkedHashMap<>();

  static {
    CHOICES.put("word", "['red', 'Red', 'red wine', 'it', '7', '', '" + "long".repeat(80) + "']");
    CHOICES.put("whole", "[-2, 0, 1, 3, 16777217, 1099511627776]");
    CHOICES.put("real", "[0.5, 3, 3.0, 0.1, 0.30000000000000004, 0.21291890726713458, 1e-7]");
    CHOICES.put("flag", "[true, false]");
    CHOICES.put("tags", "[['red'], ['red wine', 'it'], []]");
    CHOICES.put(
        "day", "['2031-04-17T10:00:00Z', '2031-04-17T12:00:00+02:00', '2031-04-18T00:00:00.5Z']");
    CHOICES.put("pages", "[[1, 2, 3], [3], [1, 2.5]]");
    CHOICES.put("flags", "[[true], [true, false]]");
    CHOICES.put("nothing", "[null, 'red', ['red', null]]");
    CHOICES.put(
        "mixed", "[7, '7', 2.5, true, 'true', 18446744073709551615, [7, 'red'], [['red']]]");
    CHOICES.put("file", "[{'name': 'red', 'size': 3}, {'name': 'it', 'gone': null}, {}]");
    CHOICES.put("file.name", "['red', 'blue']");
    CHOICES.put("authors", "[[{'name': 'red'}, {'name': 'it'}], [{'name': 'blue'}]]");
  }

  private static final List<Object> OTHER_OPERANDS = List.of("7", 7L, 2L, 1.5, true, "true", "red");

  private final Random random;
  private final OtherClient other;
  private final Capabilities capabilities;

  RawData(long seed, OtherClient other, Capabilities capabilities) {
    this.random = new Random(seed);
    this.other = other;
    this.capabilities = capabilities;
  }

  static VectorRecord withField(VectorRecord record, String field, Object value) {
    Map<String, Object> metadata = new LinkedHashMap<>(record.metadata());
    metadata.put(field, value);
    return new VectorRecord(record.id(), record.vector(), metadata, record.text().orElse(null));
  }

  List<OtherClient.RawRecord> records(int count, Supplier<float[]> vectors) {
    List<OtherClient.RawRecord> records = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      JsonObject fields = new JsonObject();
      CHOICES.forEach(
          (field, choices) -> {
            JsonElement value = pick(JsonParser.parseString(choices).getAsJsonArray().asList());
            if (random.nextInt(4) > 0 && other.takes(field, value)) {
              fields.add(field, value);
            }
          });
      String id = String.format(Locale.ROOT, "00000000-0000-4000-8000-%012d", i);
      records.add(new OtherClient.RawRecord(id, vectors.get(), fields));
    }
    return records;
  }

  /** Returns a filter whose operands are mostly values that the records show in its fields. */
  Filter filter(List<VectorRecord> shown, int depth) {
    Map<String, List<Object>> values = new TreeMap<>();
    shown.forEach(
        record ->
            new TreeMap<>(record.metadata())
                .forEach((name, value) -> collect(name, value, values)));
    values.putIfAbsent("word", List.of("red"));
    return filter(values, depth, false);
  }

  private Filter filter(Map<String, List<Object>> values, int depth, boolean negated) {
    return switch (depth == 0 ? 3 : random.nextInt(4)) {
      case 0 -> Filter.and(filter(values, depth - 1, negated), filter(values, depth - 1, negated));
      case 1 -> Filter.or(filter(values, depth - 1, negated), filter(values, depth - 1, negated));
      case 2 -> Filter.not(filter(values, depth - 1, !negated));
      default -> {
        String field = pick(List.copyOf(values.keySet()));
        List<Object> seen = requireNonNull(values.get(field));
        boolean stray = random.nextInt(5) == 0 && !(seen.get(0) instanceof Instant);
        yield RandomData.comparison(
            random,
            capabilities,
            field,
            pick(stray ? OTHER_OPERANDS : seen),
            () -> pick(seen),
            negated);
      }
    };
  }

  private static void collect(String path, Object value, Map<String, List<Object>> values) {
    if (value instanceof Map<?, ?> map) {
      new TreeMap<Object, Object>(map)
          .forEach((key, inner) -> collect(path + "." + key, inner, values));
    } else if (value instanceof List<?> list) {
      list.forEach(element -> collect(path, element, values));
    } else {
      values.computeIfAbsent(path, unused -> new ArrayList<>()).add(value);
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
