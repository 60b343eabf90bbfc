package dev.cistern.vector.chroma.internal;

import com.google.gson.JsonObject;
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
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Traits;
import dev.cistern.vector.spi.Trees;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The collections of one Chroma database. */
public final class ChromaBackend extends AbstractBackend {
  /** The name in URLs and messages. */
  public static final String NAME = "chroma";

  private static final int MAX_DIMENSION = 65_536;
  // Each result takes one of the 32,766 variables that SQLite allows a statement.
  private static final int MAX_RESULTS = 30_000;
  private static final int MAX_CANDIDATES = 10_000;
  private static final int RECORDS_PER_REQUEST = 1000;
  private static final int SEARCHES_PER_REQUEST = 16;
  private static final int COLLECTIONS_PER_PAGE = 100;
  private static final long BATCH_BYTES = 8L << 20;
  private static final long MAX_RECORD_BYTES = 39L << 20; // a request may have 40 MiB
  private static final Set<Kind> WORTH_ANOTHER_DROP =
      Set.of(Kind.CANCELLED, Kind.UNAVAILABLE, Kind.THROTTLED, Kind.BUSY);
  private static final Capabilities CAPABILITIES =
      new Capabilities(
          withTheUsual(
              Capability.READ_YOUR_WRITES,
              Capability.EXACT_COUNTS,
              Capability.FULL_RANGE_LONGS,
              Capability.MIXED_FIELD_TYPES,
              Capability.ANY_FIELD_NAME,
              Capability.NUMBER_AND_BOOLEAN_LISTS),
          MAX_DIMENSION,
          MAX_RESULTS,
          List.of(
              "A cosine vector keeps its length, but its last digits can change.",
              "A count or search that is filtered, or in a namespace, passes over all it matches.",
              "Negated ranges, ranges of strings, numbers of over 14 digits, and a range on a field"
                  + " that could hold lists are finished by the client, which reads"
                  + " the candidates.",
              "Field names cannot start with #, $ or chroma:, and a text cannot hold U+0000."));

  private final Database database;
  private final int maxRecords;
  private volatile @Nullable Preflight preflight;

  /** Makes the backend, with a cap on the records in any one request or reply. */
  public ChromaBackend(String tenant, String database, int maxRecords) {
    super(NAME, CAPABILITIES, "x-chroma-token");
    this.database = new Database(tenant, database);
    this.maxRecords = maxRecords;
  }

  /** Unlike the heartbeat, this needs the key. */
  @Override
  public Request probe() {
    return Request.get(database.path());
  }

  @Override
  public void checkProbe(JsonIn reply) throws IOException {
    reply.nextMember("tenant", JsonIn::nextString);
  }

  @Override
  public BackendException classify(ErrorReply reply) {
    if (reply.message().contains("too many SQL variables")) {
      return reply.as(Kind.TOO_LARGE);
    }
    // Without Chroma's error body it is the route that is unknown, as under a wrong base path.
    boolean unknownRoute = reply.kind() == Kind.NOT_FOUND && !reply.json().has("error");
    return unknownRoute ? reply.as(Kind.REJECTED) : reply.asException();
  }

  @Override
  public BackendCollection<?> create(Session session, String name, int dimension, Metric metric) {
    Preflight limits = preflight(session);
    Request create =
        Request.post(database.path("collections"))
            .notRepeatable()
            .members(
                out ->
                    out.field("name", name)
                        .field(
                            "configuration",
                            Map.of("hnsw", Map.of("space", ChromaSchema.SPACES.of(metric))))
                        .field("metadata", Map.of(ChromaSchema.DIMENSION, dimension)));
    return collection(session.send(create, ChromaSchema::read), limits);
  }

  @Override
  public Optional<BackendCollection<?>> open(Session session, String name, FieldNames fields) {
    if (fields.vector().isPresent()) {
      throw BackendException.unsupported("a Chroma record has one vector, and it has no name");
    }
    return find(session, name).map(description -> collection(description, preflight(session)));
  }

  @Override
  public List<String> list(Session session) {
    session.send(probe()); // a database that does not exist would list as empty
    List<String> names = new ArrayList<>();
    List<String> page;
    do {
      Request request =
          Request.get(database.path("collections"))
              .query("limit", Integer.toString(COLLECTIONS_PER_PAGE))
              .query("offset", Integer.toString(names.size()));
      page =
          session.send(
              request, in -> in.nextList(each -> each.nextMember("name", JsonIn::nextString)));
      names.addAll(page);
    } while (page.size() == COLLECTIONS_PER_PAGE);
    return names.stream().distinct().toList();
  }

  /**
   * Chroma leaves a dropped collection's lists in its database, for other records to inherit
   * (chroma-core/chroma#7594). So the records with lists go first, as far as the key and half of
   * the time allow.
   */
  @Override
  public void drop(Session session, String name) {
    Kind obstacle = null;
    try {
      deleteLists(session, name);
    } catch (BackendException e) {
      if (e.isOutcomeUnknown() || WORTH_ANOTHER_DROP.contains(e.kind())) {
        throw e;
      }
      obstacle = e.kind();
    }
    session.send(dropping(name));
    if (obstacle != null) {
      String warning =
          "Lists of the dropped Chroma collection {0} may pass to new records, as they could not"
              + " be removed first: {1}";
      System.getLogger("dev.cistern.vector").log(Level.WARNING, warning, name, obstacle);
    }
  }

  private void deleteLists(Session session, String name) {
    Session reads = session.limitedTo(session.remaining());
    ChromaSchema schema = find(reads, name).orElse(null);
    if (schema == null) {
      return;
    }
    ChromaCollection collection = collection(schema, preflight(reads));
    Iterator<List<String>> pages = collection.idsWithLists(reads);
    if (pages.hasNext()) { // a key that may delete records but not collections must lose none
      var unused = session.sendIfFound(dropping("cistern-none-" + schema.id()), JsonIn::tree);
    }
    pages.forEachRemaining(ids -> collection.delete(session, new Scope(null, true), ids));
  }

  private Request dropping(String name) {
    return Request.delete(database.path("collections", name));
  }

  private Optional<ChromaSchema> find(Session session, String name) {
    return session.sendIfFound(Request.get(database.path("collections", name)), ChromaSchema::read);
  }

  private ChromaCollection collection(ChromaSchema schema, Preflight limits) {
    int records = Math.min(Math.min(RECORDS_PER_REQUEST, maxRecords), limits.maxBatchSize());
    Traits traits =
        Traits.builder()
            .identity(schema.id())
            .schemaMarks(schema.marks())
            .origin(schema.own() ? Traits.Origin.OWN : Traits.Origin.OTHER)
            .numbers(Traits.Numbers.BLURRED, field -> true)
            .readsBeforeWriting(true)
            .batches(records, BATCH_BYTES)
            .maxRecordBytes(MAX_RECORD_BYTES)
            .maxIds(records)
            .maxSearches(SEARCHES_PER_REQUEST)
            .searchesShareSettings(true)
            .maxCandidates(Math.min(MAX_CANDIDATES, maxRecords))
            .build();
    return new ChromaCollection(
        new Endpoint(database, schema.id()), schema.info(), traits, maxRecords, limits.base64());
  }

  private Preflight preflight(Session session) {
    Preflight known = preflight;
    if (known == null) {
      known = session.send(Request.get("api", "v2", "pre-flight-checks"), Preflight::read);
      preflight = known;
    }
    return known;
  }

  /** What the server accepts in a write. */
  private record Preflight(int maxBatchSize, boolean base64) {
    static Preflight read(JsonIn in) {
      JsonObject json = in.tree().getAsJsonObject();
      return new Preflight(
          Math.max(1, json.get("max_batch_size").getAsInt()),
          Trees.flag(json, "supports_base64_encoding"));
    }
  }
}
