package dev.cistern.vector.weaviate.internal;

import com.google.gson.JsonObject;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** The newest known schema of a class, to which any client may add properties at any time. */
final class LiveSchema {
  private record Version(long asked, ClassSchema schema) {}

  private final FieldNames names;
  private final AtomicLong requests = new AtomicLong();
  private final AtomicReference<Version> newest;

  LiveSchema(ClassSchema schema, FieldNames names) {
    this.names = names;
    this.newest = new AtomicReference<>(new Version(0, schema));
  }

  @SuppressWarnings("NullAway") // the reference never holds null
  ClassSchema get() {
    return newest.get().schema();
  }

  /**
   * Reads the schema again. A slow reply never replaces that to a later request. If the name now
   * means another class this fails, which has the core open the collection again.
   */
  ClassSchema refresh(Session session) {
    long asked = requests.incrementAndGet();
    String address = get().address();
    Request request = Request.get("v1", "schema", address);
    JsonObject json = session.send(request).getAsJsonObject();
    if (!Trees.string(json, "class").equals(get().name())) {
      throw replaced();
    }
    ClassSchema schema = ClassSchema.of(json, address, names);
    if (!schema.continues(get())) {
      throw replaced();
    }
    newest.accumulateAndGet(new Version(asked, schema), (a, b) -> a.asked() > b.asked() ? a : b);
    return schema;
  }

  private static BackendException replaced() {
    return BackendException.badResponse("another class has taken the collection's name");
  }
}
