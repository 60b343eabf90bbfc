package dev.cistern.vector.weaviate.internal;

import com.google.gson.JsonElement;
import dev.cistern.pool.PoolConfig;
import dev.cistern.vector.Capabilities;
import dev.cistern.vector.Capability;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.AbstractBackend;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.ErrorReply;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Trees;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Creates, finds and drops Weaviate classes. */
public final class WeaviateBackend extends AbstractBackend {
  /** The adapter's name. */
  public static final String NAME = "weaviate";

  /** The server's default for {@code QUERY_MAXIMUM_RESULTS}. */
  private static final int MAX_RESULTS = 10_000;

  // For when the server's default index is HFresh, which has no dot product.
  private static final List<String> INDEXES_WITH_EVERY_METRIC = List.of("hnsw", "dynamic", "flat");

  private static final Pattern COLLECTION_NAME = Pattern.compile("[A-Za-z]\\w{0,254}");
  private static final Capabilities CAPABILITIES =
      new Capabilities(
          withTheUsual(
              Capability.READ_YOUR_WRITES,
              Capability.EXACT_COUNTS,
              Capability.UNNORMALISED_VECTORS,
              Capability.ANY_FIELD_NAME,
              Capability.EMPTY_LISTS,
              Capability.NESTED_METADATA,
              Capability.NUMBER_AND_BOOLEAN_LISTS),
          65_535,
          MAX_RESULTS,
          List.of(
              "The first value written to a field fixes its type; longs and doubles count as one.",
              "Two collections' names cannot differ in case alone.",
              "Instants lie between 1677-09-22 and 2262-04-11.",
              "Filters on nested fields, on ranges of strings, and on other clients' text and dates"
                  + " are finished in the client, so counts and deletes read each candidate.",
              "Searches, scans and filtered counts of a class with replicas can lag after a"
                  + " node's restart. A store that has opened one lacks READ_YOUR_WRITES and"
                  + " EXACT_COUNTS."));
  private static final Capabilities WITH_REPLICAS =
      CAPABILITIES.without(Capability.READ_YOUR_WRITES, Capability.EXACT_COUNTS);

  private volatile boolean hasMetReplicas;

  /** Makes the backend. */
  public WeaviateBackend() {
    super(NAME, CAPABILITIES);
  }

  /** At any consistency level a search returns what one replica has, and that may be behind. */
  @Override
  public Capabilities capabilities() {
    return hasMetReplicas ? WITH_REPLICAS : CAPABILITIES;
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
    return WeaviateErrors.classify(reply);
  }

  @Override
  public Optional<String> brokenNameRule(String name) {
    return COLLECTION_NAME.matcher(name).matches()
        ? Optional.empty()
        : Optional.of(
            "a collection's name has up to 255 ASCII letters, digits and underscores, and starts"
                + " with a letter");
  }

  @Override
  public BackendCollection<?> create(Session session, String name, int dimension, Metric metric) {

    Map<String, Object> definition =
        new HashMap<>(WeaviateSchema.definition(name, dimension, metric));
    Iterator<String> otherIndexes = INDEXES_WITH_EVERY_METRIC.iterator();
    while (true) {
      Request request =
          Request.post("v1", "schema").notRepeatable().body(out -> out.value(definition));
      try {
        return opened(name, session.send(request), FieldNames.DEFAULT);
      } catch (BackendException e) {
        if (!WeaviateErrors.refusesIndex(e)) {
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
  public Optional<BackendCollection<?>> open(Session session, String name, FieldNames fields) {

    return session
        .sendIfFound(Request.get("v1", "schema", WeaviateSchema.className(name)), JsonIn::tree)
        .map(found -> opened(name, found, fields));
  }

  @Override
  public List<String> list(Session session) {
    JsonElement schema = session.send(Request.get("v1", "schema"));
    return Trees.objects(schema, "classes").stream().map(WeaviateSchema::collectionName).toList();
  }

  @Override
  public void drop(Session session, String name) {

    String className = WeaviateSchema.className(name);
    // The server reports success for an alias, and drops nothing.
    String found = Trees.string(session.send(Request.get("v1", "schema", className)), "class");
    if (!found.equals(className)) {
      throw BackendException.invalid("it is an alias; drop " + found + " if that is meant");
    }
    session.send(Request.delete("v1", "schema", className));
  }

  private WeaviateCollection opened(String name, JsonElement json, FieldNames fields) {
    WeaviateSchema schema = WeaviateSchema.of(json, WeaviateSchema.className(name), fields);
    if (schema.replicated()) {
      hasMetReplicas = true;
    }
    return new WeaviateCollection(
        new CollectionInfo(name, schema.dimension(), schema.metric()), schema);
  }
}
