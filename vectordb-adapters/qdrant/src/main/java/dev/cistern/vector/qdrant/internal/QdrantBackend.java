package dev.cistern.vector.qdrant.internal;

import com.google.gson.JsonObject;
import dev.cistern.pool.PoolConfig;
import dev.cistern.vector.Capabilities;
import dev.cistern.vector.Capability;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.AbstractBackend;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.ErrorReply;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Qdrant's collections, credentials and errors. */
public final class QdrantBackend extends AbstractBackend {
  /** The name in URLs and errors. */
  public static final String NAME = "qdrant";

  private static final Pattern COLLECTION_NAME =
      Pattern.compile("[^<>:\"/\\\\|?*\\x00\\x1f]{1,255}");

  private static final Capabilities CAPABILITIES =
      new Capabilities(
          withTheUsual(
              Capability.READ_YOUR_WRITES,
              Capability.EXACT_COUNTS,
              Capability.FULL_RANGE_LONGS,
              Capability.MIXED_FIELD_TYPES,
              Capability.ANY_FIELD_NAME,
              Capability.EMPTY_LISTS,
              Capability.NESTED_METADATA,
              Capability.NUMBER_AND_BOOLEAN_LISTS,
              Capability.MIXED_LISTS),
          65_536,
          Integer.MAX_VALUE,
          List.of(
              "Searches are approximate once a collection is large enough to be indexed.",
              "In a framework's collection, a long decimal that the server would change is refused.",
              "A collection whose strict mode demands indexes filters only on indexed fields."));

  private final Map<String, Integer> collectionSettings;

  /** Takes the settings of new collections, by their names in Qdrant. */
  public QdrantBackend(Map<String, Integer> collectionSettings) {
    super(NAME, CAPABILITIES, "api-key");
    this.collectionSettings = collectionSettings;
  }

  @Override
  public void poolDefaults(PoolConfig.Builder pool) {
    pool.idleTimeout(Duration.ofSeconds(4)); // the server closes a socket after 5 idle seconds
  }

  @Override
  public Request probe() {
    return Request.get("collections"); // the health routes accept any key
  }

  @Override
  public Optional<Request> readinessProbe() {
    return Optional.of(Request.get("readyz"));
  }

  /** Until a restarted node hears that it has missed writes, it answers from its old data. */
  @Override
  public boolean misleadsUntilReady() {
    return true;
  }

  @Override
  public void checkProbe(JsonIn reply) throws IOException {
    reply.nextMember("result", result -> result.nextMember("collections", JsonIn::tree));
  }

  @Override
  public boolean deniesOnlyTheProbe(ErrorReply reply) {
    // A token that has expired or been revoked gets a 403 too, but in plain text.
    return reply.json().has("status") && reply.message().startsWith("Forbidden");
  }

  @Override
  public BackendException classify(ErrorReply reply) {
    String message = reply.message();
    if (reply.status() == 400 && message.contains("JSON payload ")) {
      return reply.as(Kind.TOO_LARGE); // the web framework's two messages for a large body
    }
    if (reply.status() == 400 && message.contains("already exists")) {
      return reply.as(Kind.EXISTS); // an alias has the name
    }
    if (reply.status() == 429 && message.contains("larger than rate limiter capacity")) {
      return reply.as(Kind.TOO_LARGE); // no wait would let it through
    }
    return switch (reply.status()) {
      // It stands for a replica that is down, recovering or being replaced, in many wordings.
      // Qdrant's own nodes take every such failure for a passing one too.
      case 500 -> reply.as(message.contains("Timeout error") ? Kind.TIMEOUT : Kind.UNAVAILABLE);
      case 507 -> reply.as(Kind.REJECTED);
      default -> reply.asException();
    };
  }

  @Override
  public BackendCollection<?> create(Session session, String name, int dimension, Metric metric) {
    if (!COLLECTION_NAME.matcher(name).matches()) {
      throw BackendException.invalid(
          "a collection's name has at most 255 characters, and none of < > : \" / \\ | ? *,"
              + " U+0000 or U+001F");
    }
    session.send(
        Request.put("collections", name)
            .notRepeatable()
            .members(
                out ->
                    out.beginObject("vectors")
                        .field("size", dimension)
                        .field("distance", DenseVector.DISTANCES.of(metric))
                        .endObject()
                        .fields(collectionSettings)
                        // Qdrant Cloud would otherwise refuse filters on unindexed fields.
                        .beginObject("strict_mode_config")
                        .field(StrictMode.UNINDEXED_READS, true)
                        .field(StrictMode.UNINDEXED_WRITES, true)
                        .endObject()));
    // Read back, as the server's defaults may have set limits.
    QdrantSchema schema = created(session, name);
    if (schema.hasRoomForNamespaceIndexes()) {
      new QdrantCollection(schema).indexNamespaces(session);
      schema = created(session, name);
    }
    return new QdrantCollection(schema);
  }

  @Override
  public Optional<BackendCollection<?>> open(Session session, String name, FieldNames fields) {
    return schema(session, name, fields).map(QdrantCollection::new);
  }

  private static QdrantSchema created(Session session, String name) {
    return schema(session, name, FieldNames.DEFAULT)
        .orElseThrow(() -> BackendException.badResponse("the new collection is gone"));
  }

  private static Optional<QdrantSchema> schema(Session session, String name, FieldNames fields) {
    return session.sendIfFound(
        Request.get("collections", name),
        in -> {
          JsonObject description = in.nextMember("result", JsonIn::tree).getAsJsonObject();
          return QdrantSchema.of(name, description, fields);
        });
  }

  @Override
  public List<String> list(Session session) {
    JsonIn.Element<List<String>> names =
        array -> array.nextList(entry -> entry.nextMember("name", JsonIn::nextString));
    return session.send(
        probe(), in -> in.nextMember("result", result -> result.nextMember("collections", names)));
  }

  @Override
  public void drop(Session session, String name) {
    boolean dropped =
        session.send(
            Request.delete("collections", name),
            in -> in.nextMember("result", JsonIn::nextBoolean));
    if (!dropped
        && session.sendIfFound(Request.get("collections", name), JsonIn::tree).isPresent()) {
      throw BackendException.invalid(
          "it is an alias; drop the collection behind it if that is meant");
    }
  }
}
