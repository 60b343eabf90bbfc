package dev.cistern.vector.weaviate.internal;

import com.google.gson.JsonNull;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One object in a reply: of a search, in protobuf, or of a REST request for it, in JSON. */
final class FoundObject {
  // SearchResult
  private static final int PROPERTIES = 1;
  private static final int METADATA = 2;
  // PropertiesResult
  private static final int CLASS = 3;
  private static final int VALUES = 11;
  // MetadataResult
  private static final int ID = 1;
  private static final int DISTANCE = 7;
  private static final int HAS_DISTANCE = 8;
  private static final int IS_AGREED = 15;
  private static final int VECTOR = 19;
  private static final int NAMED_VECTOR = 23;

  private final WeaviateSchema schema;
  private final @Nullable Kept kept;
  private final Map<String, Object> fields = new LinkedHashMap<>();
  private String id = "";
  private float distance;
  private boolean hasDistance;
  private boolean agreed;
  private float @Nullable [] vector;

  /** Notes what the fields do not show of the object, if it {@code mayBeWritten} back. */
  FoundObject(WeaviateSchema schema, boolean mayBeWritten) {
    this.schema = schema;
    this.kept = mayBeWritten ? new Kept(new HashMap<>(), new ArrayList<>()) : null;
  }

  FoundObject read(ProtoIn in) throws IOException {
    in.message(
        field -> {
          switch (field) {
            case PROPERTIES -> in.message(inner -> readProperties(in, inner));
            case METADATA -> in.message(inner -> readMetadata(in, inner));
            default -> in.skip();
          }
        });
    return this;
  }

  FoundObject read(JsonIn in) throws IOException {
    for (in.beginObject(); in.hasNext(); ) {
      switch (in.nextName()) {
        case "id" -> id = in.nextString();
        case "properties" -> in.nextFields().forEach(this::addValue);
        case "vector" -> addVector(StoredVector.read(Vectors.UNNAMED, in));
        case "vectors" -> {
          for (in.beginObject(); in.hasNext(); ) {
            addVector(StoredVector.read(in.nextName(), in));
          }
          in.endObject();
        }
        default -> in.skipValue();
      }
    }
    return this;
  }

  /**
   * Returns whether the server found the same on each replica that it was to ask, or made it so.
   */
  boolean isAgreed() {
    return agreed;
  }

  Row toRow(boolean scored) {
    if (id.isEmpty() || (scored && !hasDistance)) {
      throw BackendException.badResponse("an object lacks its id or distance");
    }
    Kept extras = Kept.NOTHING.equals(kept) ? null : kept;
    return new Row(id, schema.score(distance), vector, fields, null, extras);
  }

  private void readProperties(ProtoIn in, int field) throws IOException {
    if (field == VALUES) {
      PropertyValues.readAll(in, this::addValue);
    } else if (field != CLASS) {
      in.skip();
    } else if (!in.string().equals(schema.name())) {
      throw BackendException.badResponse("another class has taken the collection's name");
    }
  }

  private void addValue(String name, Object stored) {
    if (stored instanceof JsonNull) { // as each property that the object lacks is
      return;
    }
    Property property = schema.properties().named(name);
    Object shown = property.toShown(stored);
    if (shown != null) {
      fields.put(PropertySet.key(name), shown);
    }
    if (kept != null && (shown == null || !property.toStored(shown, null).equals(stored))) {
      kept.values().put(name, stored);
    }
  }

  private void readMetadata(ProtoIn in, int field) throws IOException {
    switch (field) {
      case ID -> id = in.string();
      case DISTANCE -> distance = in.float32();
      case HAS_DISTANCE -> hasDistance = in.bool();
      case IS_AGREED -> agreed = in.bool();
      case VECTOR -> addVector(new StoredVector(Vectors.UNNAMED, 0, in.bytes()));
      case NAMED_VECTOR -> addVector(StoredVector.read(in));
      default -> in.skip();
    }
  }

  private void addVector(StoredVector found) {
    if (found.name().equals(schema.vector())) {
      vector = found.floats();
    } else if (kept != null && found.bytes().size() > 0) {
      kept.vectors().add(found);
    }
  }
}
