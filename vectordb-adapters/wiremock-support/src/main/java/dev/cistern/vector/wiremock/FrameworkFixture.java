package dev.cistern.vector.wiremock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.cistern.vector.Filter;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Match;
import dev.cistern.vector.Query;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A collection as a real framework wrote it on a real server, from {@code src/test/frameworks}. The
 * file has the {@code requests} that rebuild it, what the framework's own search has {@code shown}
 * of each record, and the {@code addedIds} that it gave its caller.
 */
public record FrameworkFixture(JsonObject json) {
  /** Reads the fixture of this name. */
  public static FrameworkFixture named(String name) throws IOException {
    String text = Files.readString(Path.of("src/test/frameworks", name + ".json"));
    return new FrameworkFixture(JsonParser.parseString(text).getAsJsonObject());
  }

  /** Returns the collection's name. */
  public String collection() {
    return Trees.string(json, "collection");
  }

  /**
   * Makes the collection. In a path, {@code {collectionId}} is the id in the last reply with one.
   */
  public void rebuild(VectorStore otherClient) {
    String id = "";
    for (JsonObject request : Trees.objects(json, "requests")) {
      String path = Trees.string(request, "path").replace("{collectionId}", id);
      RawRequest raw = RawRequest.of(Trees.string(request, "method"), path);
      JsonElement body = Trees.at(request, "body");
      RawResponse reply =
          otherClient.request(body.isJsonNull() ? raw : raw.withBody(body.toString()));
      assertThat(reply.isSuccessful() || reply.status() == 409).as(reply.body()).isTrue();
      String made = Trees.string(JsonParser.parseString(reply.body()), "id");
      id = made.isEmpty() ? id : made;
    }
  }

  /**
   * Checks that the collection, opened with no settings, shows and filters what the framework does,
   * and that writing it back changes nothing. It ends by deleting all but one tenant's records.
   *
   * @param dump gives all that the server holds of the records
   */
  public void assertShared(VectorStore store, Supplier<Object> dump) {
    VectorCollection docs = store.collection(collection());
    List<VectorRecord> records =
        docs.scan().sorted(Comparator.comparing(VectorRecord::id)).toList();
    assertThat(records.stream().map(FrameworkFixture::asShown))
        .containsExactlyInAnyOrderElementsOf(
            Trees.objects(json, "shown").stream().map(FrameworkFixture::withoutNulls).toList());
    List<String> added =
        json.getAsJsonArray("addedIds").asList().stream().map(JsonElement::getAsString).toList();
    assertThat(docs.fetch(added)).containsExactlyInAnyOrderElementsOf(records);
    assertThatThrownBy(() -> docs.deleteWhere(Filter.ne("metadata.tenant", "acme")))
        .isInstanceOf(InvalidInputException.class);

    Object stored = dump.get();
    docs.upsert(records);
    assertThat(dump.get()).isEqualTo(stored);

    Filter acme = Filter.eq("tenant", "acme");
    List<VectorRecord> kept = records.stream().filter(it -> acme.matches(it.metadata())).toList();
    assertThat(docs.count(acme)).isEqualTo(kept.size());
    assertThat(
            docs.search(Query.nearest(records.get(0).vector(), 10).where(acme)).stream()
                .map(Match::id))
        .containsExactlyInAnyOrderElementsOf(kept.stream().map(VectorRecord::id).toList());
    if (!kept.isEmpty()) { // one framework stores no metadata by default
      docs.deleteWhere(Filter.not(acme));
      assertThat(docs.scan()).containsExactlyInAnyOrderElementsOf(kept);
    }
  }

  private static JsonElement asShown(VectorRecord record) {
    Map<String, Object> shown =
        Map.of("id", record.id(), "text", record.text().orElse(""), "metadata", record.metadata());
    return JsonParser.parseString(JsonOut.toString(out -> out.value(shown)));
  }

  private static JsonElement withoutNulls(JsonObject shown) {
    JsonObject copy = shown.deepCopy();
    copy.getAsJsonObject("metadata").entrySet().removeIf(field -> field.getValue().isJsonNull());
    return copy;
  }
}
