package dev.cistern.vector.opensearch;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Session;
import java.io.IOException;
import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The operations on indexes. */
final class OpenSearchBackend implements Backend {
  private static final Capabilities CAPABILITIES =
      new Capabilities(
          EnumSet.allOf(Capability.class),
          16_000,
          10_000,
          List.of(
              "Searches are approximate.",
              "A cosine collection refuses a vector of zeros.",
              "A range on strings takes a bound of fewer than "
                  + Terms.LONGEST_STRING
                  + " characters.",
              "An index made by another client has no namespaces, and its mapping fixes each field's type and precision."));

  // Wildcards, commas and _all would make one name stand for many indexes.
  private static final Pattern INDEX_NAME = Pattern.compile("(?![_+-])[^\\\\/*?\"<>|,#:\\s]+");

  private final Map<String, Object> indexSettings;

  OpenSearchBackend(Map<String, Object> indexSettings) {
    this.indexSettings = indexSettings;
  }

  @Override
  public String name() {
    return OpenSearch.NAME;
  }

  @Override
  public Capabilities capabilities() {
    return CAPABILITIES;
  }

  @Override
  public void headers(@Nullable String apiKey, BiConsumer<String, String> header) {
    if (apiKey != null && apiKey.contains(":")) {
      header.accept(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(apiKey.getBytes(UTF_8)));
    } else {
      Backend.super.headers(apiKey, header);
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
        ? Errors.of(reply.status(), error)
        : reply.as(reply.status() == 404 ? BackendException.Kind.REJECTED : reply.kind());
  }

  @Override
  public BackendCollection create(Session session, String name, int dimension, Metric metric) {
    JsonElement reply =
        session.send(
            Request.put(checked(name))
                .notRepeatable()
                .body(out -> OwnLayout.writeIndex(out, name, dimension, metric, indexSettings)));
    if (!reply.getAsJsonObject().get("shards_acknowledged").getAsBoolean()) {
      throw new BackendException(
          BackendException.Kind.TIMEOUT, "the index was created, but its shards have not started");
    }
    CollectionInfo info = new CollectionInfo(name, OptionalInt.of(dimension), metric);
    return new Index(info, new OwnLayout(OwnLayout.alias(name)), false);
  }

  @Override
  public Optional<BackendCollection> open(Session session, String name, FieldNames fields) {
    return IndexDescription.read(session, checked(name)).map(index -> open(name, index, fields));
  }

  private static BackendCollection open(String name, IndexDescription index, FieldNames fields) {
    String vectorField = index.vectorField(fields.vector());
    Metric metric = index.metric(vectorField);
    CollectionInfo info = new CollectionInfo(name, index.dimension(vectorField), metric);
    if (!index.hasOwnLayout()) {
      // What the other engines report for cosine depends on the release that made the index.
      boolean rescores = metric == Metric.COSINE && !index.usesLucene(vectorField);
      String textField = fields.text().orElse(Reserved.TEXT);
      return new Index(info, new ForeignLayout(name, vectorField, textField, index), rescores);
    }
    if (!fields.text().orElse(OwnLayout.TEXT).equals(OwnLayout.TEXT)) {
      throw BackendException.unsupported(
          "this index keeps its text in the field " + OwnLayout.TEXT);
    }
    String alias = index.aliases().contains(name) ? name : OwnLayout.alias(name);
    return new Index(info, new OwnLayout(index.aliases().contains(alias) ? alias : null), false);
  }

  @Override
  public List<String> list(Session session) {
    JsonElement indexes =
        session.send(Request.get("_all", "_settings", "index.knn").query("flat_settings", "true"));
    return indexes.getAsJsonObject().entrySet().stream()
        .filter(
            index ->
                IndexDescription.text(index.getValue(), "settings", "index.knn").equals("true"))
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
    if (name.endsWith(OwnLayout.ALIAS_SUFFIX)) {
      throw BackendException.invalid(
          "a name that ends in " + OwnLayout.ALIAS_SUFFIX + " is kept for another index's alias");
    }
    return name;
  }
}
