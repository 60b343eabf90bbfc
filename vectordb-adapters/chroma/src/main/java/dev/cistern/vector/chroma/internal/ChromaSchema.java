package dev.cistern.vector.chroma.internal;

import com.google.gson.JsonElement;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.MetricNames;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Trees;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What Chroma says of a collection.
 *
 * @param id the UUID by which operations on records name it
 * @param own whether this library made it
 * @param marks what hints at the framework that made it
 */
record ChromaSchema(String id, CollectionInfo info, boolean own, Set<String> marks) {
  /** The collection's metadata key for its dimension, which Chroma learns only from a write. */
  static final String DIMENSION = Reserved.PREFIX + "dimension";

  static final MetricNames SPACES = new MetricNames("cosine", "ip", "l2");
  private static final String SPACE = "hnsw:space";

  static ChromaSchema read(JsonIn in) {
    JsonElement json = in.tree();
    String spaceInMetadata = Trees.string(json, "metadata", SPACE);
    String space =
        Stream.of(
                Trees.string(json, "configuration_json", "hnsw", "space"),
                Trees.string(json, "configuration_json", "spann", "space"),
                spaceInMetadata)
            .filter(name -> !name.isEmpty())
            .findFirst()
            .orElse(SPACES.euclidean());

    long declared = Trees.number(json, "metadata", DIMENSION);
    OptionalInt dimension =
        Stream.of(Trees.number(json, "dimension"), declared)
            .mapToInt(Long::intValue)
            .filter(length -> length > 0)
            .findFirst();
    String id = Trees.string(json, "id");
    if (id.isEmpty()) {
      throw BackendException.badResponse("the reply has no collection's id");
    }
    String tenant = "tenant:" + Trees.string(json, "tenant");
    return new ChromaSchema(
        id,
        new CollectionInfo(Trees.string(json, "name"), dimension, SPACES.parse(space)),
        declared > 0,
        // LangChain4j and Spring AI ask for cosine in this older way, and for no other space.
        spaceInMetadata.equals(SPACES.cosine()) ? Set.of(tenant, SPACE) : Set.of(tenant));
  }
}
