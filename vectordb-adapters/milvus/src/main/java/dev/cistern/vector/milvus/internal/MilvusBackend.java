package dev.cistern.vector.milvus.internal;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.cistern.vector.Capabilities;
import dev.cistern.vector.Capability;
import dev.cistern.vector.CollectionInfo;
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
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Creates, finds and drops Milvus collections. */
public final class MilvusBackend implements Backend {
  /** The adapter's name. */
  public static final String NAME = "milvus";

  private static final Pattern COLLECTION_NAME = Pattern.compile("[A-Za-z_]\\w{0,254}");
  private static final Capabilities CAPABILITIES =
      new Capabilities(
          EnumSet.complementOf(EnumSet.of(Capability.STRING_RANGES, Capability.ANY_FIELD_NAME)),
          32_768,
          16_384,
          List.of(
              "A record's text and its metadata can each take 64 KiB.",
              "A filter cannot name a field that has a quote, a backslash, a square bracket, <, >,"
                  + " &, a control character or a character above U+FFFF in its name.",
              "Zilliz Cloud's free and serverless plans return at most 1,024 results of a search.",
              "Each namespace is a partition, of which a collection has at most 1,024 by default.",
              "In collections made by other clients, declared fields keep their types, and dynamic"
                  + " fields hold longs only up to 2^53."));

  private final MilvusApi api;
  private final ServerFacts server = new ServerFacts();

  /** Makes the backend for a database, or for the server's default one. */
  public MilvusBackend(@Nullable String database) {
    this.api = new MilvusApi(database, null);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Capabilities capabilities() {
    return CAPABILITIES;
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
  public BackendCollection create(Session session, String name, int dimension, Metric metric) {
    if (!COLLECTION_NAME.matcher(name).matches()) {
      throw BackendException.invalid(
          "a collection's name has up to 255 ASCII letters, digits and underscores, and does not"
              + " start with a digit");
    }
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
            out -> out.fields(Layout.definition(dimension, metricType(metric)))));
    named.awaitLoad(session);
    return open(session, name, FieldNames.DEFAULT)
        .orElseThrow(() -> BackendException.badResponse("the new collection has disappeared"));
  }

  @Override
  public Optional<BackendCollection> open(Session session, String name, FieldNames fields) {
    if (!COLLECTION_NAME.matcher(name).matches()) {
      return Optional.empty();
    }
    MilvusApi named = api.on(name);
    JsonObject description;
    try {
      description = api.send(session, named.request("collections", "describe")).getAsJsonObject();
    } catch (BackendException e) {
      if (e.kind() == BackendException.Kind.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
    Layout layout = Layout.of(description, fields);
    Metric metric = metric(session, named, description, layout.vector());
    CollectionInfo info = new CollectionInfo(name, OptionalInt.of(layout.dimension()), metric);
    boolean strong = Layout.string(description, "consistencyLevel").equals("Strong");
    return Optional.of(new MilvusCollection(info, new Entities(named, layout, strong, server)));
  }

  @Override
  public List<String> list(Session session) {
    return api.send(session, probe(), in -> in.nextList(JsonIn::nextString)).data();
  }

  @Override
  public void drop(Session session, String name) {
    if (COLLECTION_NAME.matcher(name).matches()) {
      api.send(session, api.on(name).request("collections", "drop"));
    }
  }

  private boolean exists(Session session, String name) {
    Request request = api.on(name).request("collections", "has");
    return api.send(session, request, in -> in.nextMember("has", JsonIn::nextBoolean)).data();
  }

  private static Metric metric(
      Session session, MilvusApi api, JsonObject description, String vector) {
    Optional<Metric> described = metricOf(description.get("indexes"), vector);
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

  private static Optional<Metric> metricOf(@Nullable JsonElement indexes, String vector) {
    return Layout.objects(indexes).stream()
        .filter(index -> Layout.string(index, "fieldName").equals(vector))
        .map(index -> metricNamed(Layout.string(index, "metricType")))
        .findFirst();
  }

  private static Metric metricNamed(String type) {
    for (Metric metric : Metric.values()) {
      if (metricType(metric).equalsIgnoreCase(type)) {
        return metric;
      }
    }
    throw BackendException.unsupported("the metric " + type + " is none of COSINE, IP and L2");
  }

  private static String metricType(Metric metric) {
    return switch (metric) {
      case COSINE -> "COSINE";
      case DOT_PRODUCT -> "IP";
      case EUCLIDEAN -> "L2";
    };
  }
}
