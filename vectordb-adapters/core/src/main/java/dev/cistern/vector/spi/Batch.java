package dev.cistern.vector.spi;

import java.io.IOException;
import java.util.List;

/**
 * The records of one upsert request.
 *
 * @param encoded what {@link BackendCollection#encode} wrote for each record
 */
public record Batch(List<StoredRecord> records, List<byte[]> encoded) {
  /** Writes the encoded records: as elements inside an array, or else one after another. */
  public void writeTo(JsonOut out) throws IOException {
    for (byte[] record : encoded) {
      out.encoded(record);
    }
  }

  /** Returns what writes the encoded records as the array of a member of this name. */
  public Request.Body asMember(String name) {
    return out -> {
      writeTo(out.beginArray(name));
      out.endArray();
    };
  }
}
