package dev.cistern.vector.testkit;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Map;

/** A client that is not Cistern: it makes, fills and reads a collection by raw requests. */
public interface OtherClient {
  /**
   * A record as such a client writes it.
   *
   * @param id a UUID
   */
  @SuppressWarnings("ArrayRecordComponent") // a carrier that is never compared
  record RawRecord(String id, float[] vector, JsonObject fields) {}

  /** Makes a Euclidean collection, with the server's defaults for all else. */
  void create(String collection, int dimension);

  /** Returns whether the server takes this value in this field, beside the field's other values. */
  boolean takes(String field, JsonElement value);

  /** Writes records, and returns once they can be read. */
  void write(String collection, List<RawRecord> records);

  /** Returns all that the server holds of each record, by id, but for versions and times. */
  Map<String, ?> dump(String collection);
}
