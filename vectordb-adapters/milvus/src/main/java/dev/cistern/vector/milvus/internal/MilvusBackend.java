package dev.cistern.vector.milvus.internal;

import com.google.gson.JsonElement;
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
import dev.cistern.vector.spi.MetricNames;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Trees;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Creates, finds and drops Milvus collections. */
public final class MilvusBackend extends AbstractBackend {
  /** The adapter's name. */
  public static final String NAME = "milvus";

  private static final Pattern COLLECTION_NAME = Pattern.compile("[A-Za-z_]\\w{0,254}");
  private static final MetricNames METRICS = new MetricNames("COSINE", "IP", "L2");
  private static final Capabilities CAPABILITIES =
      new Capabilities(
          withTheUsual(
              Capability.READ_YOUR_WRITES,
              Capability.EXACT_COUNTS,
              Capability.UNNORMALISED_VECTORS,
              Capability.FULL_RANGE_LONGS,
              Capability.MIXED_FIELD_TYPES,
              Capability.ANY_FIELD_NAME,
              Capability.EMPTY_LISTS,
              Capability.NESTED_METADATA,
              Capability.NUMBER_AND_BOOLEAN_LISTS,
              Capability.MIXED_LISTS),
          32_768,
          16_384,
          List.of(
              "A record's text and its metadata can each take 64 KiB.",
              "Zilliz Cloud's free and serverless plans return at most 1,024 results of a search.",
              "Each namespace is a partition, of which a collection has at most 1,024 by default.",
              "In collections made by other clients, declared fields keep their types, and dynamic"
                  + " fields hold longs only up to 2^53."));

  private final MilvusApi api;
  private final AtomicBoolean queriesTakeConsistency = new AtomicBoolean();
  private final AtomicInteger searchVectors = new AtomicInteger(Integer.MAX_VALUE);

  /** Makes the backend for a database, or for the server's default one. */
  public MilvusBackend(@Nullable String database) {
    super(NAME, CAPABILITIES);
    this.api = new MilvusApi(database, null);
  }

  @Override
  public Request probe() {
    return api.request("collections", "list");
  }

  @Override
  public void checkProbe(JsonIn reply) throws IOException {
    Reply.read(reply, JsonIn::tree);
  }

  @Override
  public boolean deniesOnlyTheProbe(ErrorReply reply) {
    return reply.json().has("code") && reply.message().contains("permission deny");
  }

  @Override
  public BackendException classify(ErrorReply reply) {
    // A 404 speaks of the path, which an old server or a wrong base URL lacks, not of a collection.
    return reply.status() == 404 ? reply.as(BackendException.Kind.REJECTED) : reply.asException();
  }

  @Override
  public Optional<String> brokenNameRule(String name) {
    return COLLECTION_NAME.matcher(name).matches()
        ? Optional.empty()
        : Optional.of(
            "a collection's name has up to 255 ASCII letters, digits and underscores, and does not"
                + " start with a digit");
  }

  @Override
  public BackendCollection<?> create(Session session, String name, int dimension, Metric metric) {

    // Milvus calls it a success to create a collection again with the same schema.
    if (exists(session, name)) {
      throw new BackendException(BackendException.Kind.EXISTS, "the collection exists already");
    }
    MilvusApi named = api.on(name);
    api.send(
        session,
        named.request(
            "collections",
            "create",
            out -> out.fields(MilvusSchema.definition(dimension, METRICS.of(metric)))));
    named.awaitLoad(session);
    return open(session, name, FieldNames.DEFAULT)
        .orElseThrow(() -> BackendException.badResponse("the new collection has disappeared"));
  }

  @Override
  public Optional<BackendCollection<?>> open(Session session, String name, FieldNames fields) {

    MilvusApi named = api.on(name);
    return session
        .sendIfFound(named.request("collections", "describe"), in -> Reply.read(in, JsonIn::tree))
        .map(reply -> opened(session, named, name, reply.data(), fields));
  }

  private BackendCollection<?> opened(
      Session session, MilvusApi named, String name, JsonElement description, FieldNames fields) {
    MilvusSchema schema = MilvusSchema.of(description, fields);
    Metric metric = metric(session, named, description, schema.vector().name());
    boolean strong = Trees.string(description, "consistencyLevel").equals("Strong");
    return new MilvusCollection(
        new CollectionInfo(name, OptionalInt.of(schema.vector().size()), metric),
        schema,
        new Entities(
            named,
            schema,
            new MilvusRecords(schema, metric),
            strong,
            queriesTakeConsistency,
            searchVectors));
  }

  @Override
  public List<String> list(Session session) {
    return api.send(session, probe(), in -> in.nextList(JsonIn::nextString)).data();
  }

  @Override
  public void drop(Session session, String name) {
    api.send(session, api.on(name).request("collections", "drop"));
  }

  private boolean exists(Session session, String name) {
    Request request = api.on(name).request("collections", "has");
    return api.send(session, request, in -> in.nextMember("has", JsonIn::nextBoolean)).data();
  }

  private static Metric metric(
      Session session, MilvusApi api, JsonElement description, String vector) {
    Optional<Metric> described = metricOf(Trees.at(description, "indexes"), vector);
    if (described.isPresent()) {
      return described.get();
    }
    // A description has only the index of the first vector field.
    for (JsonElement name : api.send(session, api.request("indexes", "list")).getAsJsonArray()) {
      Request request = api.request("indexes", "describe", out -> out.field("indexName", name));
      Optional<Metric> found = metricOf(api.send(session, request), vector);
      if (found.isPresent()) {
        return found.get();
      }
    }
    throw BackendException.unsupported(
        "the vector field \"" + vector + "\" has no index, and so no metric; create one first");
  }

  private static Optional<Metric> metricOf(JsonElement indexes, String vector) {
    return Trees.objects(indexes).stream()
        .filter(index -> Trees.string(index, "fieldName").equals(vector))
        .map(index -> METRICS.parse(Trees.string(index, "metricType")))
        .findFirst();
  }
}
