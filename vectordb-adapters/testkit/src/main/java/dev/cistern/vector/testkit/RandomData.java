package dev.cistern.vector.testkit;

import dev.cistern.vector.Capabilities;
import dev.cistern.vector.Capability;
import dev.cistern.vector.Filter;
import dev.cistern.vector.VectorRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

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
    Map<String, Object> metadata = new HashMap<>();
    metadata.put("word", pick(WORDS));
    metadata.put("whole", pick(WHOLES));
    metadata.put("real", pick(REALS));
    metadata.put("number", number());
    metadata.put("flag", random.nextBoolean());
    if (capabilities.supports(Capability.MIXED_FIELD_TYPES)) {
      metadata.put("mixed", anyValue());
    }
    metadata.put("tags", List.of(pick(WORDS), "tag"));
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
    String field = pick(fields);
    Object value = random.nextInt(8) == 0 ? anyValue() : operand(field);
    boolean ordered =
        value instanceof Number
            || (value instanceof String && capabilities.supports(Capability.STRING_RANGES));
    boolean ranges = ordered && (!negated || capabilities.supports(Capability.NEGATED_RANGES));
    return switch (random.nextInt(ranges ? 8 : 4)) {
      case 0 -> Filter.eq(field, value);
      case 1 -> Filter.ne(field, value);
      case 2 -> Filter.in(field, value, operand(field), operand(field));
      case 3 -> Filter.notIn(field, value, operand(field));
      case 4 -> Filter.gt(field, value);
      case 5 -> Filter.gte(field, value);
      case 6 -> Filter.lt(field, value);
      default -> Filter.lte(field, value);
    };
  }

  private Object operand(String field) {
    return switch (field) {
      case "word", "tags" -> pick(WORDS);
      case "flag" -> random.nextBoolean();
      case "mixed" -> anyValue();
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
