package dev.cistern.vector.qdrant.internal;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.MetricNames;
import dev.cistern.vector.spi.Trees;
import dev.cistern.vector.spi.Vectors;
import java.util.Map;

/**
 * The one of a collection's vectors that records use.
 *
 * @param name empty for the unnamed vector, as in Qdrant itself
 * @param datatype Qdrant's name for the type in which components are stored, or empty for float32
 */
record DenseVector(String name, int dimension, Metric metric, String datatype) {
  static final MetricNames DISTANCES = new MetricNames("Cosine", "Dot", "Euclid");

  /** From here up, a float16 rounds to infinity. */
  private static final float FLOAT16_OVERFLOW = 65_520;

  /** From here down, a float16 rounds to zero. */
  private static final float FLOAT16_UNDERFLOW = 0x1p-25f;

  /** Picks the vector from the descriptions of the dense ones. */
  static DenseVector of(Map<String, JsonElement> byName, FieldNames fields) {
    String name = Vectors.choose(byName.keySet(), fields);
    JsonObject vector = requireNonNull(byName.get(name)).getAsJsonObject();
    if (vector.get("multivector_config") instanceof JsonObject) {
      throw BackendException.unsupported("it holds multivectors, not one vector per record");
    }
    return new DenseVector(
        name,
        vector.get("size").getAsInt(),
        DISTANCES.parse(vector.get("distance").getAsString()),
        Trees.string(vector, "datatype"));
  }

  /** Refuses a record's or a query's vector that the server would turn into another. */
  void check(float[] vector) {
    if (datatype.equals("uint8")) {
      for (float component : vector) {
        if (component < 0 || component > 255 || component != Math.rint(component)) {
          throw cannotHold("whole numbers from 0 to 255", component);
        }
      }
    } else if (datatype.equals("float16")) {
      float largest = 0;
      for (float component : vector) {
        largest = Math.max(largest, Math.abs(component));
      }
      // A cosine vector is scaled to length 1 first, unless it is very short.
      boolean scaled = metric == Metric.COSINE;
      if ((largest >= FLOAT16_OVERFLOW && !scaled)
          || (largest > 0 && largest <= FLOAT16_UNDERFLOW)) {
        throw cannotHold("sizes from 6e-8 to 65,504", largest);
      }
    }
  }

  private BackendException cannotHold(String values, float component) {
    return BackendException.unsupported(
        "the collection's " + datatype + " vectors hold " + values + ", unlike " + component);
  }
}
