package dev.cistern.benchmarks.vector;

import dev.cistern.vector.VectorRecord;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Seeded records like the chunks of a document: a unit vector, a paragraph and three fields. */
final class Corpus {
  /** How many records a collection holds, and how many different vectors there are. */
  static final int SIZE = 2000;

  private static final int SENTENCES = 8;
  private static final List<String> LANGUAGES = List.of("en", "de", "fr", "ja");
  private static final Map<Integer, Corpus> BY_DIMENSION = new ConcurrentHashMap<>();

  private final float[][] vectors;
  private final String[] texts;
  private final IntFunction<String> ids;

  static Corpus of(int dimension) {
    return BY_DIMENSION.computeIfAbsent(dimension, Corpus::generate);
  }

  private Corpus(float[][] vectors, String[] texts, IntFunction<String> ids) {
    this.vectors = vectors;
    this.texts = texts;
    this.ids = ids;
  }

  private static Corpus generate(int dimension) {
    Random random = new Random(dimension);
    float[][] vectors = new float[SIZE][];
    String[] texts = new String[SIZE];
    for (int i = 0; i < SIZE; i++) {
      vectors[i] = unitVector(random, dimension);
      texts[i] = ("Paragraph " + i + " says what a pool lends and takes back. ").repeat(SENTENCES);
    }
    return new Corpus(vectors, texts, Corpus::id);
  }

  /** Returns the same records under UUIDs, the only text that some servers take as an id. */
  Corpus withUuids() {
    return new Corpus(vectors, texts, Corpus::uuid);
  }

  /** Returns a record's usual id. */
  static String id(int number) {
    return "doc-" + number;
  }

  /** Returns a record's id in this corpus. */
  String idOf(int number) {
    return ids.apply(number);
  }

  float[] vector(int number) {
    return vectors[Math.floorMod(number, SIZE)];
  }

  String text(int number) {
    return texts[number % SIZE];
  }

  static Map<String, Object> metadata(int number) {
    return Map.of(
        "lang",
        LANGUAGES.get(number % LANGUAGES.size()),
        "page",
        (long) number,
        "weight",
        number % 100 / 4.0);
  }

  VectorRecord record(int number) {
    return new VectorRecord(idOf(number), vector(number), metadata(number), text(number));
  }

  List<VectorRecord> records(int first, int count) {
    return IntStream.range(first, first + count).mapToObj(this::record).toList();
  }

  /** Returns a version 4 UUID that depends on the number alone. */
  private static String uuid(int number) {
    SplittableRandom bits = new SplittableRandom(number);
    long high = (bits.nextLong() & ~0xf000L) | 0x4000L;
    return new UUID(high, (bits.nextLong() >>> 2) | Long.MIN_VALUE).toString();
  }

  private static float[] unitVector(Random random, int dimension) {
    double[] values = random.doubles(dimension, -1, 1).toArray();
    double squares = 0;
    for (double value : values) {
      squares += value * value;
    }
    float[] vector = new float[dimension];
    for (int i = 0; i < dimension; i++) {
      vector[i] = (float) (values[i] / Math.sqrt(squares));
    }
    return vector;
  }
}
