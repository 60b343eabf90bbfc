package dev.cistern.vector.weaviate.internal;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.cistern.pool.PoolConfig;
import dev.cistern.vector.Capabilities;
import dev.cistern.vector.Capability;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.Backend;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.ErrorReply;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Creates, finds and drops Weaviate classes. */
public final class WeaviateBackend implements Backend {
  /** The adapter's name. */
  public static final String NAME = "weaviate";

  /** The server's default for {@code QUERY_MAXIMUM_RESULTS}. */
  static final int MAX_RESULTS = 10_000;

  // For when the server's default index is HFresh, which has no dot product.
  private static final List<String> INDEXES_WITH_EVERY_METRIC = List.of("hnsw", "dynamic", "flat");

  private static final Pattern COLLECTION_NAME = Pattern.compile("[A-Za-z]\\w{0,254}");
  private static final Capabilities CAPABILITIES =
      new Capabilities(
          EnumSet.complementOf(
              EnumSet.of(
                  Capability.FULL_RANGE_LONGS,
                  Capability.MIXED_FIELD_TYPES,
                  Capability.STRING_RANGES)),
          65_535,
          MAX_RESULTS,
          List.of(
              "The first value written to a field fixes its type; longs and doubles count as one.",
              "Two collections' names cannot differ in case alone.",
              "On text properties made by other clients, filters are finished in the client, so"
                  + " counts and deletes read each candidate."));

  /** Makes the backend. */
  public WeaviateBackend() {}

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Capabilities capabilities() {
    return CAPABILITIES;
  }

  @Override
  public void poolDefaults(PoolConfig.Builder pool) {
    pool.idleTimeout(Duration.ofSeconds(8)); // the server closes idle sockets after 10 s
  }

  @Override
  public Request probe() {
    return Request.get("v1", "meta"); // the readiness route skips authentication
  }

  @Override
  public Optional<Request> readinessProbe() {
    return Optional.of(Request.get("v1", ".well-known", "ready"));
  }

  @Override
  public void checkProbe(JsonIn reply) throws IOException {
    reply.nextMember("version", JsonIn::nextString);
  }

  @Override
  public boolean deniesOnlyTheProbe(ErrorReply reply) {
    return reply.message().contains("forbidden action");
  }

  @Override
  public BackendException classify(ErrorReply reply) {
    return Errors.classify(reply);
  }

  @Override
  public BackendCollection create(Session session, String name, int dimension, Metric metric) {
    if (!COLLECTION_NAME.matcher(name).matches()) {
      throw BackendException.invalid(
          "a collection's name has up to 255 ASCII letters, digits and underscores, and starts"
              + " with a letter");
    }
    Map<String, Object> definition = new HashMap<>(ClassSchema.definition(name, dimension, metric));
    Iterator<String> otherIndexes = INDEXES_WITH_EVERY_METRIC.iterator();
    while (true) {
      Request request =
          Request.post("v1", "schema").notRepeatable().body(out -> out.value(definition));
      try {
        JsonObject created = session.send(request).getAsJsonObject();
        return WeaviateCollection.open(session, name, created, FieldNames.DEFAULT);
      } catch (BackendException e) {
        if (!Errors.refusesIndex(e)) {
          throw e;
        }
        if (!otherIndexes.hasNext()) {
          throw BackendException.unsupported(
              "the server allows no index that has the metric " + metric + ": " + e.getMessage());
        }
        definition.put("vectorIndexType", otherIndexes.next());
      }
    }
  }

  @Override
  public Optional<BackendCollection> open(Session session, String name, FieldNames fields) {
    if (!COLLECTION_NAME.matcher(name).matches()) {
      return Optional.empty();
    }
    return session
        .sendIfFound(Request.get("v1", "schema", ClassSchema.className(name)), JsonIn::tree)
        .map(found -> WeaviateCollection.open(session, name, found.getAsJsonObject(), fields));
  }

  @Override
  public List<String> list(Session session) {
    JsonElement schema = session.send(Request.get("v1", "schema"));
    return Trees.objects(schema, "classes").stream().map(ClassSchema::collectionName).toList();
  }

  @Override
  public void drop(Session session, String name) {
    if (!COLLECTION_NAME.matcher(name).matches()) {
      return;
    }
    String className = ClassSchema.className(name);
    // The server reports success for an alias, and drops nothing.
    String found = Trees.string(session.send(Request.get("v1", "schema", className)), "class");
    if (!found.equals(className)) {
      throw BackendException.invalid("it is an alias; drop " + found + " if that is meant");
    }
    session.send(Request.delete("v1", "schema", className));
  }
}
