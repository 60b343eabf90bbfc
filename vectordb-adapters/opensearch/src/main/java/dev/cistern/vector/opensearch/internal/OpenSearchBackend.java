package dev.cistern.vector.opensearch.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.cistern.vector.Capabilities;
import dev.cistern.vector.Capability;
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
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The operations on indexes. */
public final class OpenSearchBackend extends AbstractBackend {
  /** The backend's name in URLs. */
  public static final String NAME = "opensearch";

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
          16_000,
          10_000,
          List.of(
              "Searches are approximate.",
              "A cosine collection refuses a vector of zeros.",
              "An index made by another client has no namespaces, and its mapping fixes each field's type."));

  // Wildcards, commas and _all would make one name stand for many indexes.
  private static final Pattern INDEX_NAME = Pattern.compile("(?![_+-])[^\\\\/*?\"<>|,#:\\s]+");

  private final Map<String, Object> indexSettings;

  /** Takes the settings of new indexes. */
  public OpenSearchBackend(Map<String, Object> indexSettings) {
    super(NAME, CAPABILITIES);
    this.indexSettings = indexSettings;
  }

  @Override
  public void headers(@Nullable String apiKey, BiConsumer<String, String> header) {
    if (apiKey != null && apiKey.contains(":")) {
      header.accept(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(apiKey.getBytes(UTF_8)));
    } else {
      super.headers(apiKey, header);
    }
  }

  @Override
  public Request probe() {
    return Request.get();
  }

  @Override
  public void checkProbe(JsonIn reply) throws IOException {
    reply.nextMember("version", version -> version.nextMember("number", JsonIn::nextString));
  }

  @Override
  public boolean deniesOnlyTheProbe(ErrorReply reply) {
    return reply.message().contains("no permissions for [cluster:monitor/main]");
  }

  @Override
  public BackendException classify(ErrorReply reply) {
    return reply.json().get("error") instanceof JsonObject error
        ? OpenSearchErrors.of(reply.status(), error)
        : reply.as(reply.status() == 404 ? BackendException.Kind.REJECTED : reply.kind());
  }

  @Override
  public BackendCollection<?> create(Session session, String name, int dimension, Metric metric) {
    JsonElement reply =
        session.send(
            Request.put(checked(name))
                .notRepeatable()
                .body(out -> OwnRecords.writeIndex(out, name, dimension, metric, indexSettings)));
    if (!reply.getAsJsonObject().get("shards_acknowledged").getAsBoolean()) {
      throw new BackendException(
          BackendException.Kind.TIMEOUT, "the index was created, but its shards have not started");
    }
    return open(session, name, FieldNames.DEFAULT)
        .orElseThrow(
            () -> new BackendException(BackendException.Kind.NOT_FOUND, "it was dropped at once"));
  }

  @Override
  public Optional<BackendCollection<?>> open(Session session, String name, FieldNames fields) {
    return OpenSearchSchema.read(session, checked(name), fields).map(OpenSearchCollection::new);
  }

  @Override
  public List<String> list(Session session) {
    JsonElement indexes =
        session.send(Request.get("_all", "_settings", "index.knn").query("flat_settings", "true"));
    return indexes.getAsJsonObject().entrySet().stream()
        .filter(index -> Trees.string(index.getValue(), "settings", "index.knn").equals("true"))
        .map(Map.Entry::getKey)
        .toList();
  }

  @Override
  public void drop(Session session, String name) {
    session.send(Request.delete(checked(name)));
  }

  private static String checked(String name) {
    if (!INDEX_NAME.matcher(name).matches() || !name.equals(name.toLowerCase(Locale.ROOT))) {
      throw BackendException.invalid(
          "an index name is in lower case, does not start with _, - or +, and has no white space"
              + " or any of \\ / * ? \" < > | , # :");
    }
    if (name.endsWith(OwnRecords.ALIAS_SUFFIX)) {
      throw BackendException.invalid(
          "a name that ends in " + OwnRecords.ALIAS_SUFFIX + " is kept for another index's alias");
    }
    return name;
  }
}
