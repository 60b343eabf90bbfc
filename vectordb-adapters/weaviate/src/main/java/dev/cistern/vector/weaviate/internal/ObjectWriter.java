package dev.cistern.vector.weaviate.internal;

import dev.cistern.vector.spi.Batch;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.StoredRecord;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes objects. A request is the encoded objects, one after another, and its own fields. */
record ObjectWriter(LiveSchema live, SchemaGrowth growth) {
  // BatchObjectsRequest
  private static final int OBJECTS = 1;
  private static final int CONSISTENCY = 2;
  private static final int QUORUM = 2;
  private static final int ALL_REPLICAS = 3;

  // BatchObject, and each of its named vectors
  private static final int ID = 1;
  private static final int PROPERTIES = 3;
  private static final int COLLECTION = 4;
  private static final int TENANT = 5;
  private static final int VECTOR = 6;
  private static final int NAMED_VECTOR = 23;
  private static final int VECTOR_NAME = 1;
  private static final int VECTOR_BYTES = 3;

  // BatchObject.Properties, and the google.protobuf.Struct inside it
  private static final int VALUES = 1;
  private static final int ENTRY = 1;
  private static final int ENTRY_NAME = 1;
  private static final int ENTRY_VALUE = 2;

  // BatchObjectsReply, and each of its errors
  private static final int ERRORS = 2;
  private static final int ERROR_INDEX = 1;
  private static final int ERROR_MESSAGE = 2;

  byte[] encode(Scope scope, StoredRecord record) throws IOException {
    return ProtoOut.encode(out -> out.message(OBJECTS, object -> write(scope, record, object)));
  }

  /** Returns the reason for each object that the server refused while it stored the others. */
  Map<String, String> upsert(Session session, Scope scope, Batch batch) {
    int level = live.get().writesToAll(scope) ? ALL_REPLICAS : QUORUM;
    return Rpc.BATCH_OBJECTS.send(
        session,
        out -> {
          batch.encoded().forEach(out::raw);
          out.raw(ProtoOut.encode(request -> request.integer(CONSISTENCY, level)));
        },
        in -> refusals(in.repeated(ERRORS, Refusal::new), batch.records()));
  }

  private void write(Scope scope, StoredRecord record, ProtoOut out) {
    ClassSchema schema = live.get();
    // The class's own name, not an alias: the record was checked against this class's schema.
    out.string(COLLECTION, schema.name()).string(ID, record.id());
    String tenant = schema.tenant(scope);
    if (tenant != null) {
      out.string(TENANT, tenant);
    }
    String name = schema.vector();
    if (name == null) {
      out.floats(VECTOR, record.vector());
    } else {
      out.message(
          NAMED_VECTOR,
          vector -> vector.string(VECTOR_NAME, name).floats(VECTOR_BYTES, record.vector()));
    }
    out.message(
        PROPERTIES,
        properties -> properties.message(VALUES, values -> writeValues(schema, record, values)));
  }

  private void writeValues(ClassSchema schema, StoredRecord record, ProtoOut out) {
    schema
        .storedFields(record)
        .forEach(
            (key, value) -> {
              Property property = growth.propertyFor(schema, key, value);
              out.message(
                  ENTRY,
                  entry ->
                      entry
                          .message(
                              ENTRY_VALUE,
                              one -> PropertyValues.write(property.toStored(value), one))
                          .string(ENTRY_NAME, property.name()));
            });
  }

  private static Map<String, String> refusals(List<Refusal> refusals, List<StoredRecord> records) {
    Map<String, String> reasons = new HashMap<>();
    for (Refusal refusal : refusals) {
      Errors.throwIfOfWholeRequest(refusal.message);
      reasons.put(records.get(refusal.index).id(), refusal.message);
    }
    return reasons;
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
