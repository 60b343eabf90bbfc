package dev.cistern.vector.weaviate.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One object in the reply to a search. */
final class SearchResult {
  // SearchResult
  private static final int PROPERTIES = 1;
  private static final int METADATA = 2;

  // PropertiesResult, and the map inside it
  private static final int CLASS = 3;
  private static final int VALUES = 11;
  private static final int ENTRY_NAME = 1;

  // MetadataResult, and each of its named vectors
  private static final int ID = 1;
  private static final int DISTANCE = 7;
  private static final int HAS_DISTANCE = 8;
  private static final int VECTOR = 19;
  private static final int NAMED_VECTOR = 23;
  private static final int NAMED_VECTOR_BYTES = 3;

  private final ProtoIn in;
  private final ClassSchema schema;
  private final Map<String, Object> fields = new LinkedHashMap<>();
  private String id = "";
  private float distance;
  private boolean hasDistance;
  private float @Nullable [] vector;
  private String entryName = "";
  private @Nullable Object entryValue;
  private boolean fitsSchema = true;

  SearchResult(ProtoIn in, ClassSchema schema) throws IOException {
    this.in = in;
    this.schema = schema;
    in.message(
        field -> {
          switch (field) {
            case PROPERTIES -> in.message(this::readProperties);
            case METADATA -> in.message(this::readMetadata);
            default -> in.skip();
          }
        });
  }

  /** Returns false if the object is of another class, or has a property that is not known. */
  boolean fitsSchema() {
    return fitsSchema;
  }

  Row toRow(boolean scored) {
    if (id.isEmpty() || (scored && !hasDistance)) {
      throw BackendException.badResponse("an object lacks its id or distance");
    }
    if (fields.get(Reserved.LONGS) instanceof List<?> longs) {
      fields.replaceAll(
          (key, value) ->
              value instanceof Double number && number % 1 == 0 && longs.contains(key)
                  ? (Object) number.longValue()
                  : value);
    }
    return new Row(id, schema.score(distance), vector, fields, null);
  }

  private void readProperties(int field) throws IOException {
    switch (field) {
      case CLASS -> fitsSchema &= in.string().equals(schema.name());
      case VALUES -> in.message(entry -> readEntry());
      default -> in.skip();
    }
  }

  private void readEntry() throws IOException {
    entryValue = null;
    in.message(
        field -> {
          if (field == ENTRY_NAME) {
            entryName = in.string();
          } else {
            entryValue = PropertyValues.read(in);
          }
        });
    Property property = schema.byName().get(entryName);
    if (property == null) {
      fitsSchema = false;
    } else if (entryValue != null) {
      fields.put(property.key(), property.fromStored(entryValue));
    }
  }

  private void readMetadata(int field) throws IOException {
    switch (field) {
      case ID -> id = in.string();
      case DISTANCE -> distance = in.float32();
      case HAS_DISTANCE -> hasDistance = in.bool();
      case VECTOR -> vector = in.floats();
      case NAMED_VECTOR -> vector = in.single(NAMED_VECTOR_BYTES, ProtoIn::floats, new float[0]);
      default -> in.skip();
    }
  }
}
