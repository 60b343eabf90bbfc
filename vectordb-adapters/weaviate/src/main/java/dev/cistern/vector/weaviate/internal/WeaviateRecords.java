package dev.cistern.vector.weaviate.internal;

import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.StoredRecord;
import dev.cistern.vector.spi.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes objects. A request is the encoded objects, one after another, and its own fields. */
record WeaviateRecords(WeaviateSchema schema, Scope scope) {
  // BatchObjectsRequest
  private static final int OBJECTS = 1;
  private static final int CONSISTENCY = 2;
  // BatchObject, and its Properties
  private static final int ID = 1;
  private static final int PROPERTIES = 3;
  private static final int COLLECTION = 4;
  private static final int TENANT = 5;
  private static final int VECTOR = 6;
  private static final int NAMED_VECTOR = 23;
  private static final int VALUES = 1;
  // BatchObjectsReply, and each of its errors
  private static final int ERRORS = 2;
  private static final int ERROR_INDEX = 1;
  private static final int ERROR_MESSAGE = 2;

  byte[] encode(StoredRecord record) {
    Row old = record.old();
    Kept kept = Kept.of(old);
    Map<String, Object> values = schema.properties().toStored(record.fields(), kept.values());
    // A fetch gives fields in any order, which must not show in what is written back.
    if (values.get(Reserved.LONGS) instanceof List<?> longs && longs.size() > 1) {
      values.put(Reserved.LONGS, longs.stream().sorted().toList());
    }
    List<StoredVector> vectors = new ArrayList<>(kept.vectors());
    if (old != null && !old.fields().equals(record.fields())) {
      vectors.removeIf(vector -> schema.computedVectors().contains(vector.name()));
    }
    vectors.add(StoredVector.of(schema.vector(), record.vector()));
    return encode(record.id(), values, vectors);
  }

  byte[] encode(String id, Map<String, Object> values, List<StoredVector> vectors) {
    return ProtoOut.encode(out -> out.message(OBJECTS, it -> write(id, values, vectors, it)));
  }

  /**
   * Returns, by its place, the reason for each object that was refused while others were stored.
   */
  Map<Integer, String> send(Session session, List<byte[]> objects) {
    int level = schema.consistencyLevel(scope);
    Map<Integer, String> reasons = new HashMap<>();
    Rpc.BATCH_OBJECTS
        .send(
            session,
            out -> {
              objects.forEach(out::raw);
              out.raw(ProtoOut.encode(request -> request.integer(CONSISTENCY, level)));
            },
            WeaviateRecords::refusals)
        .forEach(refusal -> reasons.put(refusal.index, refusal.message));
    return reasons;
  }

  private void write(
      String id, Map<String, Object> values, List<StoredVector> vectors, ProtoOut out) {
    // The class's own name, not an alias: the record was checked against this class's schema.
    out.string(COLLECTION, schema.name()).string(ID, id);
    String tenant = schema.tenant(scope);
    if (tenant != null) {
      out.string(TENANT, tenant);
    }
    for (StoredVector vector : vectors) {
      if (vector.name().equals(Vectors.UNNAMED)) {
        out.bytes(VECTOR, vector.bytes());
      } else {
        out.message(NAMED_VECTOR, vector::write);
      }
    }
    out.message(PROPERTIES, all -> all.message(VALUES, it -> PropertyValues.writeAll(values, it)));
  }

  private static List<Refusal> refusals(ProtoIn in) throws IOException {
    List<Refusal> refusals = in.repeated(ERRORS, Refusal::new);
    WeaviateErrors.throwIfOfWholeRequest(refusals.stream().map(it -> it.message).toList());
    return refusals;
  }

  private static final class Refusal {
    private int index;
    private String message = "";

    Refusal(ProtoIn in) throws IOException {
      in.message(
          field -> {
            switch (field) {
              case ERROR_INDEX -> index = (int) in.integer();
              case ERROR_MESSAGE -> message = in.string();
              default -> in.skip();
            }
          });
    }
  }
}
