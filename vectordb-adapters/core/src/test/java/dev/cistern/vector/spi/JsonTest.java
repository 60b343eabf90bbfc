package dev.cistern.vector.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  private final Random random = new Random(1);

  @Test
  void floatsAreWrittenShortAndWithAPoint() {
    float[] values = {
      0, -0f, 1, -2.5f, 0.1f, 0.001f, 1e-7f, 100, 123456.79f, 1e10f, Float.MAX_VALUE
    };

    assertThat(json(values))
        .isEqualTo("[0.0,-0.0,1.0,-2.5,0.1,0.001,1.0E-7,100.0,123456.79,1.0E10,3.4028235E38]");
  }

  @Test
  void everyFloatSurvivesAnyReader() throws IOException {
    float[] values = floats();
    String json = json(values);
    String[] texts = json.substring(1, json.length() - 1).split(",", -1);
    float[] direct = new float[values.length];
    float[] throughDouble = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      direct[i] = Float.parseFloat(texts[i]);
      throughDouble[i] = (float) Double.parseDouble(texts[i]);
    }

    assertThat(Arrays.mismatch(direct, values)).isEqualTo(-1);
    assertThat(Arrays.mismatch(throughDouble, values)).isEqualTo(-1);
    assertThat(Arrays.mismatch(JsonIn.of(json).nextFloats(), values)).isEqualTo(-1);
  }

  @Test
  void numbersAreReadAsTheJdkReadsThem() throws IOException {
    List<String> texts =
        new ArrayList<>(
            List.of("0", "-0", "7", "1e3", "1E+3", "16777217", "1e-60", "0.1" + "0".repeat(40)));
    for (float value : Arrays.copyOf(floats(), 20_000)) {
      texts.add(Double.toString(value));
      texts.add(Double.toString(value + Math.ulp(value) / 2.0)); // nearly a tie
    }
    float[] expected = new float[texts.size()];
    for (int i = 0; i < expected.length; i++) {
      expected[i] = Float.parseFloat(texts.get(i));
    }

    assertThat(
            Arrays.mismatch(
                JsonIn.of("[ " + String.join(" ,\n", texts) + " ]").nextFloats(), expected))
        .isEqualTo(-1);
  }

  @Test
  void vectorsAreReadAmongOtherValuesWhereverTheBuffersEnd() throws IOException {
    for (int padding = 0; padding < 4200; padding += 7) {
      String text = "[é\"" + "x".repeat(padding) + "😀😀";
      JsonIn in =
          JsonIn.of(
              json(List.of(text, 1, new float[] {1.5f, -2}, new float[0], true, new float[] {3})));

      in.beginArray();
      assertThat(in.nextString()).isEqualTo(text);
      assertThat(in.nextInt()).isEqualTo(1);
      assertThat(in.nextFloats()).containsExactly(1.5f, -2);
      assertThat(in.nextFloats()).isEmpty();
      assertThat(in.nextBoolean()).isTrue();
      assertThat(in.nextFloats()).containsExactly(3);
      in.endArray();
    }
  }

  @Test
  void decimalsOfEveryLengthAreReadAsTheJdkReadsThem() throws IOException {
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < 20_000; i++) {
      StringBuilder text = new StringBuilder(random.nextBoolean() ? "-" : "");
      text.append(random.nextInt(i % 3 == 0 ? 12 : 1)).append('.');
      random.ints(1 + i % 19, 0, 10).forEach(text::append);
      texts.add(text.append(i % 7 == 0 ? "e-3" : "").toString());
    }

    float[] read = JsonIn.of("[" + String.join(",", texts) + "]").nextFloats();

    assertThat(read).hasSize(texts.size());
    for (int i = 0; i < read.length; i++) {
      assertThat(Float.valueOf(read[i])).as(texts.get(i)).isEqualTo(Float.valueOf(texts.get(i)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"[]", "[ -1.5 , 2e9 ]", "[1,\"]\",2]", "[[1],{\"a\":[2]},3]", "[1e999]"})
  void anyArrayCanBeSkipped(String array) throws IOException {
    JsonIn in = JsonIn.of("{\"skipped\":" + array + ",\"kept\":[0.5]}");

    assertThat(in.nextMember("kept", JsonIn::nextFloats)).containsExactly(0.5f);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"[1,]", "[,1]", "[1 2]", "[1.]", "[.5]", "[-]", "[1e]", "[null]", "[[1]]", "[1,2"})
  void malformedVectorsAreRefused(String json) {
    assertThatThrownBy(() -> JsonIn.of(json).nextFloats()).isInstanceOf(IOException.class);
  }

  @Test
  void fieldsKeepTheirTypes() throws IOException {
    Map<String, Object> fields =
        Map.of(
            "long",
            9007199254740993L,
            "least",
            Long.MIN_VALUE,
            "double",
            5.0,
            "text",
            "😀\n\"",
            "list",
            List.of("a"),
            "flag",
            true);

    assertThat(JsonIn.of(json(fields)).nextFields()).isEqualTo(fields);
  }

  @Test
  void nothingOfAStoredValueIsLost() throws IOException {
    String stored = "{\"o\":{\"a\":[1,2.5]},\"n\":null,\"l\":[18446744073709551615,\"x\",null]}";
    Map<String, Object> fields = JsonIn.of(stored).nextFields();

    assertThat(fields).containsEntry("o", Map.of("a", List.of(1L, 2.5)));
    assertThat(JsonOut.toString(out -> out.value(fields))).isEqualTo(stored);
  }

  @Test
  void vectorsCanBeWrittenInsideStrings() {
    float[] vector = {1, 2, 3};

    assertThat(JsonOut.toString(out -> out.beginArray().base64(vector).value(vector).endArray()))
        .isEqualTo("[\"AACAPwAAAEAAAEBA\",[1.0,2.0,3.0]]");
  }

  /** Returns the edges of every binary and decimal exponent, then random bit patterns. */
  private float[] floats() {
    float[] values = new float[200_000];
    int count = 0;
    for (int exponent = -149; exponent <= 127; exponent++) {
      float ten = Float.parseFloat("1e" + Math.max(-45, Math.min(38, exponent)));
      for (float edge : new float[] {Math.scalb(1f, exponent), ten}) {
        values[count++] = Math.nextDown(edge);
        values[count++] = edge;
        values[count++] = Math.nextUp(edge);
      }
    }
    while (count < values.length) {
      float value =
          count % 2 == 0
              ? Float.intBitsToFloat(random.nextInt())
              : (float) random.nextGaussian() / 20;
      if (Float.isFinite(value)) {
        values[count++] = value;
      }
    }
    return values;
  }

  private static String json(Object value) {
    return JsonOut.toString(out -> out.value(value));
  }
}
