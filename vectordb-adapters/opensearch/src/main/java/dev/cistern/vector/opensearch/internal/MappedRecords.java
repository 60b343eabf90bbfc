package dev.cistern.vector.opensearch.internal;

import com.google.gson.JsonParser;
import com.google.gson.stream.JsonToken;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.StoredRecord;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The documents of another client's index: all of {@code _source} but its vectors is fields. */
final class MappedRecords implements OpenSearchRecords {
  private final String vector;
  private final List<String> vectors;

  MappedRecords(OpenSearchSchema schema) {
    this.vector = schema.vector().name();
    this.vectors = schema.vectorNames();
  }

  /** To leave a field out, the server parses the source and rounds its longest numbers. */
  @Override
  public List<String> unreadFields(Parts parts) {
    return switch (parts) {
      case IDS, FIELDS -> vectors;
      case WHOLE -> vectors.stream().filter(name -> !name.equals(vector)).toList();
      case REPLACED -> List.of();
    };
  }

  @Override
  public void writeSource(StoredRecord record, JsonOut out) throws IOException {
    Map<List<String>, Object> kept = Document.of(record.old()).storedVectors;
    Object source = record.fields();
    List<String> place = List.of(vector.split("\\.", -1));
    Object written = record.vector();
    for (Map.Entry<List<String>, Object> old : kept.entrySet()) {
      if (old.getValue() instanceof double[] digits) {
        place = old.getKey();
        written =
            roundsTo(digits, record.vector()) ? Arrays.stream(digits).boxed().toList() : written;
      } else {
        source = with(source, old.getKey(), JsonParser.parseString((String) old.getValue()));
      }
    }
    out.value(with(source, place, written));
  }

  @Override
  public void readSource(JsonIn in, Parts parts, Document into) throws IOException {
    if (parts == Parts.REPLACED) {
      into.storedVectors = new LinkedHashMap<>();
    }
    into.fields = readObject(in, List.of(), parts, into);
  }

  private Map<String, Object> readObject(JsonIn in, List<String> keys, Parts parts, Document into)
      throws IOException {
    String prefix = keys.isEmpty() ? "" : String.join(".", keys) + ".";
    Map<String, Object> fields = new LinkedHashMap<>();
    in.beginObject();
    while (in.hasNext()) {
      String key = in.nextName();
      String name = prefix.isEmpty() ? key : prefix + key;
      if (vectors.contains(name) && in.peek() == JsonToken.BEGIN_ARRAY) {
        if (parts == Parts.REPLACED) {
          into.storedVectors.put(
              plus(keys, key), name.equals(vector) ? digits(in) : in.tree().toString());
        } else if (name.equals(vector)) {
          into.vector = in.nextFloats();
        } else {
          in.skipValue();
        }
      } else if (in.peek() == JsonToken.BEGIN_OBJECT
          && vectors.stream().anyMatch(it -> it.startsWith(name + "."))) {
        Map<String, Object> inner = readObject(in, plus(keys, key), parts, into);
        if (!inner.isEmpty()) {
          fields.put(key, inner);
        }
      } else {
        fields.put(key, in.nextField());
      }
    }
    in.endObject();
    return fields;
  }

  /** Python's clients store doubles, which an upsert of the same vector should not round. */
  private static double[] digits(JsonIn in) throws IOException {
    return in.nextList(JsonIn::nextDouble).stream().mapToDouble(it -> it).toArray();
  }

  private static boolean roundsTo(double[] digits, float[] vector) {
    return digits.length == vector.length
        && IntStream.range(0, digits.length).allMatch(i -> (float) digits[i] == vector[i]);
  }

  /** Returns a copy of an object with a value put where some keys lead. */
  private static Object with(@Nullable Object object, List<String> keys, Object value) {
    if (keys.isEmpty()) {
      return value;
    }
    Map<Object, Object> copy =
        new LinkedHashMap<>(object instanceof Map<?, ?> map ? map : Map.of());
    copy.put(keys.get(0), with(copy.get(keys.get(0)), keys.subList(1, keys.size()), value));
    return copy;
  }

  private static List<String> plus(List<String> keys, String key) {
    return Stream.concat(keys.stream(), Stream.of(key)).toList();
  }
}
