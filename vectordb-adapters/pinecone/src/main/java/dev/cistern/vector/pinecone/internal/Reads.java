package dev.cistern.vector.pinecone.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Lists;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Search;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Traits;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads records by id, page by page or by a query, in replies that stay under Pinecone's 4 MB. */
record Reads(DataPlane plane, PineconeRecords records, int dimension) {

  private static final int MAX_LISTED = 100;
  private static final int USUAL_METADATA_BYTES = 4 << 10;
  private static final int MAX_REPLY_BYTES = 4_000_000;
  private static final int BYTES_PER_FLOAT = 16;
  private static final Duration POLL = Duration.ofMillis(100);

  /** An id that no record is stored under, as it is the mapped form of one that is always kept. */
  private static final String NO_RECORD = Traits.mappedId(Reserved.PREFIX + "none");

  /** Pinecone states no limit for URLs. With a namespace this stays under the customary 8 KiB. */
  private static final int MAX_FETCH_ID_BYTES = 6000;

  /** Returns the records that exist among any number of stored ids. */
  Map<String, Row> byId(Session session, Scope scope, List<String> ids) {
    Map<String, Row> found = new LinkedHashMap<>();
    List<List<String>> parts =
        Lists.split(ids, DataPlane.MAX_RECORDS, MAX_FETCH_ID_BYTES, Reads::bytesInUrl);
    session
        .inPieces(parts, part -> fetch(session, scope, part))
        .forEach(row -> found.put(row.id(), row));
    return found;
  }

  /** Returns a page of a clause's records. It may be empty without being the last. */
  Page page(
      Session session, Scope scope, Clause<Condition> where, @Nullable Object cursor, int size) {
    Page page =
        Condition.members(where).isEmpty()
            ? listAndFetch(session, scope, cursor, size)
            : matching(session, scope, where, cursor, size);
    return new Page(Condition.keep(where, page.rows()), page.next());
  }

  /** Where the results do not fit in a reply, ids and scores come first and the rest is fetched. */
  List<Row> search(Session session, Scope scope, Search<Condition> search) {
    long leastVectorBytes = (long) search.limit() * dimension * Float.BYTES;
    if (!search.withVectors() || leastVectorBytes <= MAX_REPLY_BYTES) {
      try {
        return query(session, scope, search, true);
      } catch (BackendException e) {
        if (!mayHaveBeenTooLarge(e, search.limit())) {
          throw e;
        }
      }
    }
    List<Row> filled = new ArrayList<>();
    for (List<Row> part :
        Lists.split(query(session, scope, search, false), DataPlane.MAX_RECORDS)) {
      Map<String, Row> fetched = byId(session, scope, part.stream().map(Row::id).toList());
      for (Row ranked : part) {
        Row whole = fetched.get(ranked.id());
        if (whole != null) { // else it has gone since
          // A fetch always brings the vectors, and 10,000 unwanted ones could fill the heap.
          float[] vector = search.withVectors() ? whole.vector() : null;
          filled.add(
              new Row(whole.id(), ranked.score(), vector, whole.fields(), null, whole.extras()));
        }
      }
    }
    return Condition.keep(search.where(), filled);
  }

  /**
   * Waits until reads show every client's earlier writes to a namespace. Pinecone numbers these in
   * order, and says with each query how far it has come. So this makes a write that changes
   * nothing, and waits for its number.
   */
  void catchUp(Session session, Scope scope) {
    Request nothing =
        plane.post(scope, out -> out.field("ids", List.of(NO_RECORD)), "vectors", "delete");
    Request.Body members = out -> out.field("vector", anyVector()).field("topK", 1);
    Request query = plane.post(scope, members, "query").readOnly();
    Optional<Long> written =
        DataPlane.sendPatiently(
            session,
            nothing,
            in -> number(in, "x-pinecone-request-lsn", "x-pinecone-lsn-committed"));
    while (written.isPresent()
        // Queries do not find a new namespace at first.
        && DataPlane.sendPatiently(
                    session,
                    query,
                    in -> number(in, "x-pinecone-max-indexed-lsn", "x-pinecone-lsn-reconciled"))
                .orElse(Long.MIN_VALUE)
            < written.get()) {
      session.pause(POLL, "reads to show the earlier writes");
    }
  }

  /** The documentation names the first header, and Pinecone's own client also reads the other. */
  private static long number(JsonIn reply, String header, String other) {
    return reply
        .header(header)
        .or(() -> reply.header(other))
        .map(Long::valueOf)
        .orElseThrow(
            () ->
                BackendException.unsupported(
                    "this delete goes by records that it reads, which may be out of date, as"
                        + " the server's replies lack "
                        + header
                        + "; nothing was deleted"));
  }

  float[] anyVector() {
    float[] vector = new float[dimension];
    vector[0] = 1;
    return vector;
  }

  private List<Row> query(
      Session session, Scope scope, Search<Condition> search, boolean withContent) {
    Request.Body members =
        out ->
            out.field("vector", search.vector())
                .field("topK", search.limit())
                .field("includeMetadata", withContent)
                .field("includeValues", withContent && search.withVectors())
                .fields(Condition.members(search.where()));
    return DataPlane.send(session, plane.post(scope, members, "query").readOnly(), records::page)
        .map(Page::rows)
        .orElse(List.of());
  }

  /**
   * Returns whether the size of its reply can be why a request for so many records failed. Pinecone
   * does not say how it reports that, so any refusal counts.
   */
  private boolean mayHaveBeenTooLarge(BackendException failure, int count) {
    return count > thatAlwaysFit()
        && (failure.kind() == Kind.REJECTED || failure.kind() == Kind.TOO_LARGE);
  }

  private List<Row> fetch(Session session, Scope scope, List<String> ids) {
    Request request = plane.get(scope, "vectors", "fetch");
    ids.forEach(id -> request.query("ids", id));
    try {
      return send(session, request).rows();
    } catch (BackendException e) {
      throw mayHaveBeenTooLarge(e, ids.size()) ? e.as(Kind.TOO_LARGE) : e;
    }
  }

  private static long bytesInUrl(String id) {
    return (long) "&ids=".length() + URLEncoder.encode(id, UTF_8).replace("+", "%20").length();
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
      Session session, Scope scope, Clause<Condition> where, @Nullable Object cursor, int size) {
    int usual = Math.min(size, thatFit(USUAL_METADATA_BYTES));
    return BackendException.emptyIf(
            e -> mayHaveBeenTooLarge(e, usual),
            () -> fetchByMetadata(session, scope, where, cursor, usual))
        .orElseGet(() -> fetchByMetadata(session, scope, where, cursor, thatAlwaysFit()));
  }

  private Page fetchByMetadata(
      Session session, Scope scope, Clause<Condition> where, @Nullable Object cursor, int limit) {
    Request.Body members =
        out -> {
          out.fields(Condition.members(where)).field("limit", limit);
          if (cursor != null) {
            out.field("paginationToken", cursor);
          }
        };
    return send(session, plane.post(scope, members, "vectors", "fetch_by_metadata").readOnly());
  }

  private int thatAlwaysFit() {
    return thatFit(PineconeRecords.MAX_METADATA_BYTES);
  }

  private int thatFit(int metadataBytes) {
    return MAX_REPLY_BYTES / (BYTES_PER_FLOAT * dimension + metadataBytes);
  }

  private Page send(Session session, Request request) {
    return DataPlane.sendPatiently(session, request, records::page)
        .orElse(new Page(List.of(), null));
  }
}
