package dev.cistern.vector.pinecone.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads whole records, by id or page by page, in replies that stay under Pinecone's 4 MB. */
record Records(DataPlane plane, Replies replies, int dimension) {
  static final int MAX_METADATA_BYTES = 40 << 10;

  private static final int MAX_LISTED = 100;
  private static final int USUAL_METADATA_BYTES = 4 << 10;
  private static final int MAX_REPLY_BYTES = 4_000_000;
  private static final int BYTES_PER_FLOAT = 16;

  /** Pinecone states no limit for URLs. With a namespace this stays under the customary 8 KiB. */
  private static final int MAX_FETCH_ID_BYTES = 6000;

  /** Returns the records that exist among any number of stored ids. */
  Map<String, Row> byId(Session session, Scope scope, List<String> ids) {
    Map<String, Row> found = new LinkedHashMap<>();
    session
        .inParallel(fitInUrls(ids), part -> fetchOrHalve(session, scope, part))
        .forEach(rows -> rows.forEach(row -> found.put(row.id(), row)));
    return found;
  }

  /** Returns a page of a selection's records. It may be empty without being the last. */
  Page page(Session session, Scope scope, Selection selection, @Nullable Object cursor, int size) {
    Page page =
        selection.candidates().equals(Filter.ALL)
            ? listAndFetch(session, scope, cursor, size)
            : matching(session, scope, selection.candidates(), cursor, size);
    return new Page(selection.keep(page.rows()), page.next());
  }

  /** Gives all of a selection's records to a consumer, a page at a time. */
  void forEachPage(Session session, Scope scope, Selection selection, Consumer<List<Row>> rows) {
    Object cursor = null;
    do {
      Page page = page(session, scope, selection, cursor, DataPlane.MAX_RECORDS);
      rows.accept(page.rows());
      cursor = page.next();
    } while (cursor != null);
  }

  /** Returns whether so many vectors are over the limit even at four bytes a float. */
  boolean vectorsCannotFit(int count) {
    return (long) count * dimension * Float.BYTES > MAX_REPLY_BYTES;
  }

  /**
   * Returns whether the size of its reply can be why a request for so many records failed. Pinecone
   * does not say how it reports that, so any refusal counts.
   */
  boolean mayHaveBeenTooLarge(BackendException failure, int count) {
    return count > thatAlwaysFit()
        && (failure.kind() == Kind.REJECTED || failure.kind() == Kind.TOO_LARGE);
  }

  private List<Row> fetchOrHalve(Session session, Scope scope, List<String> ids) {
    Request request = plane.get(scope, "vectors", "fetch");
    ids.forEach(id -> request.query("ids", id));
    try {
      return send(session, request).rows();
    } catch (BackendException e) {
      if (!mayHaveBeenTooLarge(e, ids.size())) {
        throw e;
      }
      return Stream.of(ids.subList(0, ids.size() / 2), ids.subList(ids.size() / 2, ids.size()))
          .flatMap(half -> fetchOrHalve(session, scope, half).stream())
          .toList();
    }
  }

  private static List<List<String>> fitInUrls(List<String> ids) {
    List<List<String>> parts = new ArrayList<>();
    int bytes = MAX_FETCH_ID_BYTES;
    for (String id : ids) {
      int size = "&ids=".length() + URLEncoder.encode(id, UTF_8).replace("+", "%20").length();
      bytes += size;
      if (bytes > MAX_FETCH_ID_BYTES) {
        parts.add(new ArrayList<>());
        bytes = size;
      }
      parts.get(parts.size() - 1).add(id);
    }
    return parts;
  }

  private Page listAndFetch(Session session, Scope scope, @Nullable Object cursor, int size) {
    Request list =
        plane
            .get(scope, "vectors", "list")
            .query("limit", Integer.toString(Math.min(size, MAX_LISTED)))
            .query("paginationToken", (String) cursor);
    Page listed = send(session, list);
    List<String> ids = listed.rows().stream().map(Row::id).toList();
    return new Page(List.copyOf(byId(session, scope, ids).values()), listed.next());
  }

  /**
   * Pinecone allows five of these a second, so it asks for as many records as usually fit, and if
   * that is refused, for as many as always do.
   */
  private Page matching(
      Session session, Scope scope, Filter filter, @Nullable Object cursor, int size) {
    int usual = Math.min(size, thatFit(USUAL_METADATA_BYTES));
    try {
      return fetchByMetadata(session, scope, filter, cursor, usual);
    } catch (BackendException e) {
      if (!mayHaveBeenTooLarge(e, usual)) {
        throw e;
      }
      return fetchByMetadata(session, scope, filter, cursor, thatAlwaysFit());
    }
  }

  private Page fetchByMetadata(
      Session session, Scope scope, Filter filter, @Nullable Object cursor, int limit) {
    Request.Body members =
        out -> {
          out.field("filter", Expressions.of(filter)).field("limit", limit);
          if (cursor != null) {
            out.field("paginationToken", cursor);
          }
        };
    return send(session, plane.post(scope, members, "vectors", "fetch_by_metadata"));
  }

  private int thatAlwaysFit() {
    return thatFit(MAX_METADATA_BYTES);
  }

  private int thatFit(int metadataBytes) {
    return MAX_REPLY_BYTES / (BYTES_PER_FLOAT * dimension + metadataBytes);
  }

  private Page send(Session session, Request request) {
    return DataPlane.sendPatiently(session, request, replies::page)
        .orElse(new Page(List.of(), null));
  }
}
