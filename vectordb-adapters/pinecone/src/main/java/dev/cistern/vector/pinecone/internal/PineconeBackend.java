package dev.cistern.vector.pinecone.internal;

import com.google.gson.JsonObject;
import dev.cistern.vector.Capabilities;
import dev.cistern.vector.Capability;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.AbstractBackend;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.ErrorReply;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Trees;
import dev.cistern.vector.spi.Vectors;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Pinecone's control plane, credentials and errors. */
public final class PineconeBackend extends AbstractBackend {
  /** The name in URLs and errors. */
  public static final String NAME = "pinecone";

  private static final Pattern INDEX_NAME = Pattern.compile("[a-z0-9]([a-z0-9-]{0,43}[a-z0-9])?");
  private static final Pattern TOO_LARGE =
      Pattern.compile(
          "message length too large|message larger than max|(Request|Response) size .* exceeds");
  private static final Pattern QUOTA =
      Pattern.compile("current month|reached the max [\\w -]+ allowed");
  private static final Duration FIRST_POLL = Duration.ofMillis(50);
  private static final Duration SLOWEST_POLL = Duration.ofSeconds(2);

  private static final Capabilities CAPABILITIES =
      new Capabilities(
          withTheUsual(Capability.UNNORMALISED_VECTORS, Capability.MIXED_FIELD_TYPES),
          20_000,
          10_000,
          List.of(
              "Searches are approximate.",
              "Writes become visible after a delay, and counts lag further.",
              "A count with a filter reads every match, which takes time and read units.",
              "Negated ranges, ranges of strings and comparisons of instants are checked on the"
                  + " client, which reads every record that may match.",
              "Metadata and text together have at most 40 KB, and a vector cannot be all zeros."));

  private final Options options;
  private final LongSupplier ticker;
  private final IndexHosts hosts;

  /** Makes the backend of one store, which tells the time in nanoseconds by the ticker. */
  public PineconeBackend(Options options, LongSupplier ticker) {
    super(NAME, CAPABILITIES, "Api-Key");
    this.ticker = ticker;
    this.options = options;
    this.hosts = new IndexHosts(options.privateEndpoint(), ticker);
  }

  @Override
  public void headers(@Nullable String apiKey, BiConsumer<String, String> header) {
    header.accept("X-Pinecone-Api-Version", options.apiVersion());
    super.headers(apiKey, header);
  }

  @Override
  public Request probe() {
    return Request.get("indexes");
  }

  @Override
  public Request discoveredHostProbe() {
    return Statistics.request(Clause.everything());
  }

  @Override
  public void checkProbe(JsonIn reply) throws IOException {
    JsonObject listing = reply.tree().getAsJsonObject();
    if (!listing.isEmpty() && !listing.has("indexes")) {
      throw BackendException.badResponse("the reply lists no indexes");
    }
  }

  @Override
  public boolean deniesOnlyTheProbe(ErrorReply reply) {
    return hasCode(reply, "PERMISSION_DENIED") || hasCode(reply, "FORBIDDEN");
  }

  @Override
  public BackendException classify(ErrorReply reply) {
    String message = reply.message();
    if (TOO_LARGE.matcher(message).find()) {
      return reply.as(Kind.TOO_LARGE);
    }
    // No back-off outlasts a quota, and no other key mends it.
    boolean quota = hasCode(reply, "QUOTA_EXCEEDED") || QUOTA.matcher(message).find();
    return reply.as(
        switch (reply.status()) {
          // FORBIDDEN stands for deletion protection, and for a project's limit of indexes.
          case 403 -> quota || hasCode(reply, "FORBIDDEN") ? Kind.REJECTED : Kind.AUTHENTICATION;
          case 429 -> quota ? Kind.REJECTED : Kind.THROTTLED;
          case 500 -> Kind.UNAVAILABLE; // Pinecone's own client retries these too
          default -> reply.kind();
        });
  }

  private static boolean hasCode(ErrorReply reply, String code) {
    return Trees.string(reply.json(), "error", "code").equals(code);
  }

  @Override
  public Optional<String> brokenNameRule(String name) {
    return INDEX_NAME.matcher(name).matches()
        ? Optional.empty()
        : Optional.of("an index's name has 1 to 45 lower-case letters, digits or inner hyphens");
  }

  @Override
  public BackendCollection<?> create(Session session, String name, int dimension, Metric metric) {

    Map<String, ?> index = PineconeSchema.definition(options, name, dimension, metric);
    PineconeSchema created =
        session.send(
            Request.post("indexes").notRepeatable().body(out -> out.value(index)),
            PineconeSchema::read);
    return openWhenReady(session, created)
        .orElseThrow(() -> BackendException.badResponse("the new index is gone"));
  }

  @Override
  public Optional<BackendCollection<?>> open(Session session, String name, FieldNames fields) {
    var unused = Vectors.choose(List.of(Vectors.UNNAMED), fields);
    return PineconeSchema.find(session, name).flatMap(index -> openWhenReady(session, index));
  }

  private Optional<BackendCollection<?>> openWhenReady(Session session, PineconeSchema first) {
    return poll(session, first, PineconeSchema::isInitializing, "the index to be ready")
        .map(
            index -> {
              if (index.hasFailed()) {
                throw new BackendException(Kind.SERVER_ERROR, "the index failed to initialize");
              }
              return PineconeCollection.of(index, hosts.dataPlane(session, index), ticker);
            });
  }

  @Override
  public Optional<CollectionInfo> describe(Session session, String name) {
    return PineconeSchema.find(session, name).map(PineconeSchema::info);
  }

  @Override
  public List<String> list(Session session) {
    return Trees.objects(session.send(probe()), "indexes").stream()
        .map(index -> Trees.string(index, "name"))
        .toList();
  }

  @Override
  public void drop(Session session, String name) {
    PineconeSchema.find(session, name)
        .ifPresent(
            index -> {
              session.sendIfFound(Request.delete("indexes", name), in -> true);
              hosts.forget(session, index);
              // The name stays taken until the index is gone.
              poll(session, index, found -> true, "the index to be gone");
            });
  }

  /** Describes an index again and again until it is gone or no longer pending. */
  private static Optional<PineconeSchema> poll(
      Session session, PineconeSchema first, Predicate<PineconeSchema> pending, String waitingFor) {
    Optional<PineconeSchema> index = Optional.of(first);
    Duration pause = FIRST_POLL;
    while (index.filter(pending).isPresent()) {
      session.pause(pause, waitingFor);
      index = PineconeSchema.find(session, first.name());
      pause = Collections.min(List.of(pause.multipliedBy(2), SLOWEST_POLL));
    }
    return index;
  }
}
