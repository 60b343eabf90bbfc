package dev.cistern.vector.testkit;

import dev.cistern.vector.Capabilities;
import dev.cistern.vector.Capability;
import dev.cistern.vector.Filter;
import dev.cistern.vector.VectorRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded records and filters that keep within a backend's capabilities. */
final class RandomData {
  static final int DIMENSION = 8;

  // Stop words, case, white space at an end and the empty string each trip some server's index.
  private static final List<Object> WORDS =
      List.of("red", "Red", "red wine", "green", "blue_sky", "7", "it", "no", " red", "");

  // Three of the doubles need all 17 digits, and two of those are neighbours.
  private static final List<Object> REALS =
      List.of(
          -2.0,
          -0.25,
          0.0,
          0.3,
          0.1 + 0.2,
          1.0,
          1.5,
          2.5,
          3.0,
          0.21291890726713458,
          Math.nextDown(0.21291890726713458));
  private static final List<Object> WHOLES = List.of(-2L, -1L, 0L, 1L, 2L, 3L, 1L << 40);

  // Two share a second, and one is before the epoch.
  private static final List<Object> INSTANTS =
      Stream.of(
              "1969-12-31T23:59:59.500Z",
              "2031-04-17T10:00:00Z",
              "2031-04-17T10:00:00.000000001Z",
              "2031-04-17T10:00:01.250Z")
          .<Object>map(Instant::parse)
          .toList();

  private final Random random;
  private final Capabilities capabilities;

  RandomData(long seed, Capabilities capabilities) {
    this.random = new Random(seed);
    this.capabilities = capabilities;
  }

  float[] vector() {
    float[] vector = new float[DIMENSION];
    for (int i = 0; i < vector.length; i++) {
      vector[i] = (float) random.nextGaussian();
    }
    return vector;
  }

  List<VectorRecord> records(int count) {
    return IntStream.range(0, count).mapToObj(i -> record("r" + i)).toList();
  }

  VectorRecord record(String id) {
    Map<String, Object> metadata = new LinkedHashMap<>();
    metadata.put("word", pick(WORDS));
    metadata.put("whole", pick(WHOLES));
    metadata.put("real", pick(REALS));
    metadata.put("number", number());
    metadata.put("flag", random.nextBoolean());
    if (capabilities.supports(Capability.MIXED_FIELD_TYPES)) {
      metadata.put("mixed", anyValue());
    }
    metadata.put("tags", List.of(pick(WORDS), "tag"));
    if (capabilities.supports(Capability.NUMBER_AND_BOOLEAN_LISTS)) {
      metadata.put("pages", List.of(pick(WHOLES), pick(WHOLES)));
      metadata.put("weights", List.of(pick(REALS), pick(REALS)));
      metadata.put("flags", List.of(random.nextBoolean()));
    }
    if (capabilities.supports(Capability.INSTANTS)) {
      boolean asText =
          capabilities.supports(Capability.MIXED_FIELD_TYPES) && random.nextInt(4) == 0;
      metadata.put("when", asText ? pick(INSTANTS).toString() : pick(INSTANTS));
    }
    if (capabilities.supports(Capability.NESTED_METADATA)) {
      metadata.put(
          "file", new TreeMap<>(Map.of("word", pick(WORDS), "page", Map.of("number", number()))));
    }
    if (capabilities.supports(Capability.ANY_FIELD_NAME)) {
      metadata.put("file.word", pick(WORDS));
    }
    if (capabilities.supports(Capability.MIXED_LISTS)) {
      metadata.put("items", List.of(anyValue(), List.of(anyValue()), Map.of("word", pick(WORDS))));
    }
    metadata.keySet().removeIf(field -> random.nextInt(4) == 0);
    return new VectorRecord(id, vector(), metadata, random.nextBoolean() ? "Text of " + id : null);
  }

  Filter filter(int depth) {
    return filter(depth, false);
  }

  private Filter filter(int depth, boolean negated) {
    return switch (depth == 0 ? 3 : random.nextInt(4)) {
      case 0 -> Filter.and(filter(depth - 1, negated), filter(depth - 1, negated));
      case 1 -> Filter.or(filter(depth - 1, negated), filter(depth - 1, negated));
      case 2 -> Filter.not(filter(depth - 1, !negated));
      default -> comparison(negated);
    };
  }

  private Filter comparison(boolean negated) {
    List<String> fields = new ArrayList<>(List.of("word", "whole", "real", "number", "flag"));
    if (capabilities.supports(Capability.MIXED_FIELD_TYPES)) {
      fields.add("mixed");
    }
    if (capabilities.supports(Capability.LIST_FILTERS)) {
      fields.add("tags");
    }
    if (capabilities.supports(Capability.NUMBER_AND_BOOLEAN_LISTS)) {
      fields.addAll(List.of("pages", "weights", "flags"));
    }
    if (capabilities.supports(Capability.INSTANTS)) {
      fields.addAll(List.of("when", "when"));
    }
    if (capabilities.supports(Capability.NESTED_METADATA)) {
      fields.addAll(List.of("file.word", "file.page.number", "file"));
    }
    if (capabilities.supports(Capability.MIXED_LISTS)) {
      fields.addAll(List.of("items", "items.word"));
    }
    String field = pick(fields);
    Object value = random.nextInt(8) == 0 ? anyValue() : operand(field);
    return comparison(random, capabilities, field, value, () -> operand(field), negated);
  }

  /** Returns any comparison with a value that the capabilities allow, perhaps with more values. */
  static Filter comparison(
      Random random,
      Capabilities capabilities,
      String field,
      Object value,
      Supplier<Object> more,
      boolean negated) {
    boolean ordered =
        value instanceof Number
            || value instanceof Instant
            || (value instanceof String && capabilities.supports(Capability.STRING_RANGES));
    boolean ranges = ordered && (!negated || capabilities.supports(Capability.NEGATED_RANGES));
    return switch (random.nextInt(ranges ? 8 : 4)) {
      case 0 -> Filter.eq(field, value);
      case 1 -> Filter.ne(field, value);
      case 2 -> Filter.in(field, value, more.get(), more.get());
      case 3 -> Filter.notIn(field, value, more.get());
      case 4 -> Filter.gt(field, value);
      case 5 -> Filter.gte(field, value);
      case 6 -> Filter.lt(field, value);
      default -> Filter.lte(field, value);
    };
  }

  private Object operand(String field) {
    return switch (field) {
      case "word", "tags", "file.word", "items.word" -> pick(WORDS);
      case "flag", "flags" -> random.nextBoolean();
      case "mixed", "items" -> anyValue();
      case "when" ->
          capabilities.supports(Capability.MIXED_FIELD_TYPES) && random.nextInt(4) == 0
              ? pick(INSTANTS).toString()
              : pick(INSTANTS);
      default -> number();
    };
  }

  private Object number() {
    return pick(random.nextBoolean() ? WHOLES : REALS);
  }

  private Object anyValue() {
    return operand(pick(List.of("word", "real", "flag")));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
