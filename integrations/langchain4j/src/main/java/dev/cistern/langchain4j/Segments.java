package dev.cistern.langchain4j;

import static dev.langchain4j.internal.ValidationUtils.ensureNotBlank;
import static dev.langchain4j.internal.ValidationUtils.ensureNotNull;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import dev.cistern.vector.Match;
import dev.cistern.vector.VectorRecord;
import dev.langchain4j.data.document.Metadata;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts segments to records and back. What it writes is a stored format. */
final class Segments {
  private static final Gson JSON =
      new GsonBuilder()
          .disableHtmlEscaping()
          .registerTypeAdapter(
              Instant.class,
              (JsonSerializer<Instant>)
                  (instant, type, context) -> new JsonPrimitive(instant.toString()))
          .create();

  private Segments() {}

  static VectorRecord record(String id, Embedding embedding, @Nullable TextSegment segment) {
    // A blank id could be written, but EmbeddingStore.remove refuses one.
    ensureNotBlank(id, "id");
    float[] vector = ensureNotNull(embedding, "embedding").vector();
    if (segment == null) {
      return new VectorRecord(id, vector);
    }
    return new VectorRecord(id, vector, segment.metadata().toMap(), segment.text());
  }

  /** Returns a match's segment, or null if it lacks the text that a segment must have. */
  static @Nullable TextSegment segment(Match match) {
    String text = match.text().orElse("");
    if (text.isBlank()) {
      return null;
    }
    return TextSegment.from(text, new Metadata(shown(match.metadata())));
  }

  /** Returns a record's metadata as its segment has it. */
  static Map<String, Object> shown(Map<String, Object> stored) {
    // Other writers can store blank keys, booleans, instants, lists and maps, all of which Metadata
    // refuses.
    Map<String, Object> metadata = new HashMap<>();
    stored.forEach(
        (key, value) -> {
          if (!key.isBlank()) {
            boolean fits = value instanceof String || value instanceof Number;
            metadata.put(
                key,
                fits ? value : value instanceof Instant ? value.toString() : JSON.toJson(value));
          }
        });
    return metadata;
  }
}
