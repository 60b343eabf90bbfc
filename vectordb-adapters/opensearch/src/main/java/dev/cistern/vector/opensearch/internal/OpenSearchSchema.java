package dev.cistern.vector.opensearch.internal;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Framework;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.MetricNames;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Trees;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the server says of one index, reached by its own name or an alias. */
final class OpenSearchSchema {
  static final MetricNames SPACES = new MetricNames("cosinesimil", "innerproduct", "l2");

  private final String name;
  private final String indexName;
  private final JsonObject index;
  private final MappedField root;
  private final Map<String, MappedField> fields = new TreeMap<>();
  private final MappedField vector;
  private final boolean meantForCosine;

  private OpenSearchSchema(String name, JsonObject reply, FieldNames names) {
    if (reply.size() != 1) {
      throw BackendException.unsupported("it is an alias of several indexes");
    }
    this.name = name;
    this.indexName = reply.keySet().iterator().next();
    this.index = reply.getAsJsonObject(indexName);
    JsonObject mappings = Trees.object(index, "mappings");
    this.root = new MappedField("", mappings, Trees.string(mappings, "dynamic"), null);
    collect(root);
    this.vector = chooseVector(names.vector());
    this.meantForCosine =
        names
            .framework()
            .map(it -> it == Framework.LANGCHAIN4J || it == Framework.SPRING_AI)
            .orElseGet(this::looksLikeAJavaFrameworks);
  }

  static Optional<OpenSearchSchema> read(Session session, String name, FieldNames names) {
    return session
        .sendIfFound(Request.get(name), in -> in.tree().getAsJsonObject())
        .map(reply -> new OpenSearchSchema(name, reply, names));
  }

  CollectionInfo info() {
    String space = namedSpace().orElse(scoresByScript() && meantForCosine ? "cosinesimil" : "l2");

    return new CollectionInfo(
        name, OptionalInt.of(Integer.parseInt(vector.get("dimension"))), SPACES.parse(space));
  }

  JsonObject json() {
    return index;
  }

  /** Returns the name of the index itself, which no alias's filter binds. */
  String indexName() {
    return indexName;
  }

  /** Where one setting's name starts another's, the server does not nest the longer one. */
  String setting(String setting) {
    JsonObject settings = Trees.object(index, "settings", "index");
    return Trees.string(
        settings, settings.has(setting) ? new String[] {setting} : setting.split("\\."));
  }

  boolean hasOwnLayout() {
    String version = root.get("_meta", OwnRecords.MARKER);
    if (!version.isEmpty() && !version.equals(Integer.toString(OwnRecords.VERSION))) {
      throw BackendException.unsupported(
          "the index has layout " + version + ", from a newer release");
    }
    return !version.isEmpty();
  }

  /** Returns an alias to write through. Unlike an index, it is not created by a write to it. */
  Optional<String> writeAlias() {
    return Stream.of(name, name + OwnRecords.ALIAS_SUFFIX)
        .filter(Trees.object(index, "aliases")::has)
        .findFirst();
  }

  /** Returns the filter of the alias that was opened, or an empty object. */
  JsonObject aliasFilter() {
    return Trees.object(index, "aliases", name, "filter");
  }

  boolean isFiltered() {
    return !aliasFilter().isEmpty();
  }

  /** Returns whether a document cannot be written without a routing value of its own. */
  boolean needsRouting() {
    return root.get("_routing", "required").equals("true")
        && !Trees.object(index, "aliases", name).has("index_routing");
  }

  /** Returns whether another client may have put documents on shards that their ids do not tell. */
  boolean mayBeRouted() {
    return !hasOwnLayout() && (needsRouting() || !setting("number_of_shards").equals("1"));
  }

  /** Returns the most hits that one search can ask for. */
  int window() {
    String window = setting("max_result_window");
    return window.isEmpty() ? 10_000 : Math.min(Integer.parseInt(window), 10_000);
  }

  MappedField root() {
    return root;
  }

  MappedField vector() {
    return vector;
  }

  /** Returns the names of the vector fields, but for those in nested documents. */
  List<String> vectorNames() {
    return vectors().filter(it -> it.nestedIn() == null).map(MappedField::name).toList();
  }

  /**
   * Returns the mapping of a name with dots or, if it has none, of the closest object around it.
   */
  MappedField closest(String path) {
    MappedField field = fields.get(path);
    int dot = path.lastIndexOf('.');
    return field != null ? field : dot < 0 ? root : closest(path.substring(0, dot));
  }

  /** Returns the first mapped field, other than this vector, that documents are stored without. */
  Optional<String> fieldLeftOutOfSource() {
    return fields.values().stream()
        .filter(it -> !it.hasProperties() && !it.equals(vector) && !keepsInSource(it.name()))
        .map(MappedField::name)
        .findFirst();
  }

  boolean keepsInSource(String path) {
    JsonObject source = Trees.object(root.mapping(), "_source");
    return !Trees.string(source, "enabled").equals("false")
        && (!(source.get("includes") instanceof JsonArray kept)
            || kept.isEmpty()
            || covers(kept, path))
        && !(source.get("excludes") instanceof JsonArray dropped && covers(dropped, path));
  }

  /**
   * Returns whether every search has to be exact. With no method, the graph measures by l2, which
   * LangChain4j and Spring AI never use: they leave the method out and score by a cosine script.
   */
  boolean scoresByScript() {
    return (!hasOwnLayout() && !setting("knn").equals("true"))
        || (meantForCosine && !vector.has("method") && namedSpace().isEmpty());
  }

  Set<String> marks() {
    Set<String> marks = new HashSet<>(fields.keySet());
    marks.add("vector:" + vector.name());
    marks.add(vector.has("method") ? "m:" + vector.get("method", "parameters", "m") : "no-method");
    if (fields.size() == 1) {
      marks.add("only-vector");
    }
    return marks;
  }

  private boolean looksLikeAJavaFrameworks() {
    return switch (vector.name()) {
      case "vector" -> fields.containsKey("text");
      case "embedding" ->
          fields.size() == 1 || fields.keySet().containsAll(Set.of("content", "id", "metadata"));
      default -> false;
    };
  }

  private Optional<String> namedSpace() {
    return Stream.of(
            vector.get("method", "space_type"), vector.get("space_type"), setting("knn.space_type"))
        .filter(space -> !space.isEmpty() && !space.equals("undefined"))
        .findFirst();
  }

  private Stream<MappedField> vectors() {
    return fields.values().stream().filter(it -> it.type().equals("knn_vector"));
  }

  private MappedField chooseVector(Optional<String> wanted) {
    List<String> names = vectorNames();
    List<MappedField> fitting =
        vectors()
            .filter(
                it ->
                    wanted.map(it.name()::equals).orElse(names.isEmpty() || it.nestedIn() == null))
            .toList();
    if (fitting.size() != 1 && !names.isEmpty()) {
      throw BackendException.unsupported(
          "name one of the vector fields " + names + " with FieldNames.withVector");
    }
    if (fitting.isEmpty()) {
      throw BackendException.unsupported("the index has no knn_vector field");
    }
    MappedField field = fitting.get(0);
    if (field.nestedIn() != null) {
      throw BackendException.unsupported(
          "the vector %s is in the nested field %s, where a document has any number of them"
              .formatted(field.name(), field.nestedIn()));
    }
    if (!field.get("data_type").matches("(?i)(float)?") || field.has("model_id")) {
      throw BackendException.unsupported("field " + field.name() + " holds no plain float vectors");
    }
    return field;
  }

  /** A pattern covers what it names, with {@code *} for any characters, and all inside that. */
  private static boolean covers(JsonArray patterns, String path) {
    return patterns.asList().stream()
        .map(it -> Pattern.quote(it.getAsString()).replace("*", "\\E.*\\Q") + "(\\..*)?")
        .anyMatch(path::matches);
  }

  private void collect(MappedField parent) {
    if (parent.hasProperties()) {
      for (Map.Entry<String, JsonElement> entry :
          Trees.object(parent.mapping(), "properties").entrySet()) {
        MappedField field = parent.child(entry.getKey(), entry.getValue().getAsJsonObject());
        fields.put(field.name(), field);
        collect(field);
      }
    }
  }
}
