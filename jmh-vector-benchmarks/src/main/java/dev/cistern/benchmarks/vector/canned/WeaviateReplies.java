package dev.cistern.benchmarks.vector.canned;

import static dev.cistern.benchmarks.vector.canned.CannedServer.SCORE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.cistern.benchmarks.vector.canned.Asked.Stored;
import dev.cistern.vector.spi.Reserved;
import java.util.List;
import java.util.Map;
import okio.Buffer;
import okio.ByteString;

/** The numbers are those of the fields in the gRPC service {@code weaviate.v1}. */
final class WeaviateReplies {
  private static final String CLASS = "Docs";
  private static final List<Map<String, ?>> PROPERTIES =
      List.of(
          property(Reserved.ID, "text"),
          property(Reserved.TEXT, "text"),
          property(Reserved.LONGS, "text[]"),
          property("page", "number"),
          property("weight", "number"),
          Map.of(
              "name",
              "lang",
              "dataType",
              List.of("text"),
              "tokenization",
              "field",
              "description",
              "cistern: exact text"));

  private WeaviateReplies() {}

  static Object to(Asked asked) {
    return switch (asked.action()) {
      case CLASS ->
          Map.of(
              "class",
              CLASS,
              "description",
              "cistern: docs, " + asked.dimension() + " dimensions",
              "multiTenancyConfig",
              Map.of("enabled", true, "autoTenantCreation", true),
              "properties",
              PROPERTIES);
      case "Search" -> found(asked);
      case "Aggregate" -> new Message().nested(2, new Message().integer(1, 1)).bytes;
      case "BatchObjects" -> new Buffer();
      case "objects" ->
          Map.of("results", Map.of("matches", 0, "successful", 0, "failed", 0, "limit", 10_000));
      default -> Map.of();
    };
  }

  private static Buffer found(Asked asked) {
    Map<Integer, Object> request = Message.parse(ByteString.encodeString(asked.text(), ISO_8859_1));
    if (request.containsKey(34)) { // only a delete sorts, and its filter matches nothing
      return new Buffer();
    }
    int limit = (int) (long) requireNonNull(request.get(30));
    List<Stored> rows =
        request.containsKey(43)
            ? closest(asked, limit)
            : request.containsKey(33) ? asked.page(true) : asked.named();
    boolean vectors =
        Long.valueOf(1).equals(Message.parse((ByteString) requireNonNull(request.get(21))).get(2));
    Message reply = new Message();
    rows.forEach(row -> reply.nested(2, result(row, vectors)));
    return reply.bytes;
  }

  /** The client tests what it gets for a string, so the rows have to match. */
  private static List<Stored> closest(Asked asked, int limit) {
    return asked.has("lang")
        ? asked.some(10 * limit, true).stream()
            .filter(row -> "en".equals(row.record().metadata().get("lang")))
            .limit(limit)
            .toList()
        : asked.some(limit, true);
  }

  private static Message result(Stored row, boolean withVector) {
    Message metadata = new Message().string(1, row.id()).float32(7, SCORE).integer(8, 1);
    if (withVector) {
      Message vector = new Message();
      for (float value : row.record().vector()) {
        vector.bytes.writeIntLe(Float.floatToIntBits(value));
      }
      metadata.nested(19, vector);
    }
    Message values = new Message();
    row.fields().forEach((name, value) -> values.nested(1, entry(name, value(value))));
    Message longs = new Message().nested(8, new Message().string(1, "page"));
    values.nested(1, entry(Reserved.LONGS, new Message().nested(5, longs)));
    return new Message()
        .nested(1, new Message().string(3, CLASS).nested(11, values))
        .nested(2, metadata);
  }

  private static Message entry(String name, Message value) {
    return new Message().string(1, name).nested(2, value);
  }

  private static Message value(Object value) {
    return value instanceof Number number
        ? new Message().float64(1, number.doubleValue())
        : new Message().string(13, value.toString());
  }

  private static Map<String, ?> property(String name, String type) {
    return Map.of("name", name, "dataType", List.of(type));
  }
}
