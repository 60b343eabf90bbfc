package dev.cistern.vector.pinecone.internal;

import com.google.gson.stream.JsonToken;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Trees;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an index says of itself. It can have 100,000 namespaces, so only a few are kept.
 *
 * @param metric empty if the reply names none
 * @param count the number of records in the namespace that was asked about
 * @param someNamespaces others that hold records, LangChain4j's default one first
 */
record Statistics(String metric, long count, List<String> someNamespaces) {
  private static final int MOST_NAMESPACES = 8;

  /** Returns the request, still without a host. Only a pod-based index takes a filter. */
  static Request request(Clause<Condition> where) {
    return Request.post("describe_index_stats")
        .readOnly()
        .body(out -> out.value(Condition.members(where)));
  }

  static Statistics read(JsonIn in, @Nullable String namespace) throws IOException {
    // The default namespace goes by two names.
    List<String> names =
        namespace == null ? List.of("", PineconeCollection.DEFAULT_NAMESPACE) : List.of(namespace);
    String metric = "";
    long count = 0;
    List<String> others = new ArrayList<>();
    in.beginObject();
    while (in.hasNext()) {
      String member = in.nextName();
      if (member.equals("metric")) {
        metric = Trees.string(in.tree());
      } else if (member.equals("namespaces") && in.peek() == JsonToken.BEGIN_OBJECT) {
        in.beginObject();
        while (in.hasNext()) {
          String name = in.nextName();
          if (names.contains(name)) {
            count = Math.max(count, Trees.number(in.tree(), "vectorCount"));
          } else if (others.size() >= MOST_NAMESPACES && !name.equals("default")) {
            in.skipValue();
          } else if (Trees.number(in.tree(), "vectorCount") > 0) {
            others.add(name.equals("default") ? 0 : others.size(), name);
          }
        }
        in.endObject();
      } else {
        in.skipValue();
      }
    }
    in.endObject();
    return new Statistics(metric, count, others);
  }
}
