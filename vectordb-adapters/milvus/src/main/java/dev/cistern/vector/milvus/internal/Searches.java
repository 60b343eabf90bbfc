package dev.cistern.vector.milvus.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Lists;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Search;
import dev.cistern.vector.spi.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Runs searches that differ only in their vectors in one request. */
record Searches(Entities entities, Session session, Scope scope) {
  /** The most vectors in a request on Zilliz Cloud's free and serverless plans. */
  private static final int SMALL_PLAN_VECTORS = 10;

  private static final Pattern TOO_MANY_VECTORS = Pattern.compile("\\bnq\\b");

  List<List<Row>> run(List<Search<Condition>> alike) {
    return inParts(alike, entities.searchVectors().get());
  }

  private List<List<Row>> inParts(List<Search<Condition>> alike, int most) {
    return session.inPieces(Lists.split(alike, most), this::sendOrShrink);
  }

  /** Zilliz does not publish the words of its refusal, so above its limit any refusal counts. */
  private List<List<Row>> sendOrShrink(List<Search<Condition>> alike) {
    int size = alike.size();
    try {
      return send(alike);
    } catch (BackendException e) {
      boolean mayBeTooMany =
          size > SMALL_PLAN_VECTORS
              || (size > 1 && TOO_MANY_VECTORS.matcher(e.getMessage()).find());
      if (e.kind() != Kind.REJECTED || !mayBeTooMany) {
        throw e;
      }
    }
    int fewer = size > SMALL_PLAN_VECTORS ? SMALL_PLAN_VECTORS : size / 2;
    List<List<Row>> results = inParts(alike, fewer);
    // Only now is it clear that the number was the cause.
    entities.searchVectors().accumulateAndGet(fewer, Math::min);
    return results;
  }

  private List<List<Row>> send(List<Search<Condition>> alike) {
    Search<Condition> first = alike.get(0);
    MilvusSchema schema = entities.schema();
    Parts parts = first.withVectors() ? Parts.WHOLE : Parts.FIELDS;
    Request.Body members =
        out ->
            out.field("annsField", schema.vector().name())
                .field("limit", first.limit())
                .field("outputFields", schema.outputFields(parts))
                .field("data", alike.stream().map(Search::vector).toList());
    String filter = Condition.text(first.where());
    Optional<Reply<List<Row>>> reply =
        entities.read(
            session, "search", scope, filter, members, in -> entities.records().read(in, true));
    List<Row> rows = reply.map(Reply::data).orElse(List.of());
    if (schema.columns().containsKey(MilvusRecords.SCORE)
        || (schema.dynamic() && filter.contains("$meta[\"" + MilvusRecords.SCORE + "\"]"))) {
      rows = withHiddenField(rows, parts);
    }
    if (alike.size() == 1 || rows.isEmpty()) {
      return Collections.nCopies(alike.size(), rows);
    }
    List<Integer> sizes = reply.orElseThrow().topks();
    if (sizes.size() != alike.size()
        || sizes.stream().mapToInt(Integer::intValue).sum() != rows.size()) {
      // Older releases do not say where one vector's rows end.
      return inParts(alike, 1);
    }
    List<List<Row>> results = new ArrayList<>();
    int start = 0;
    for (int size : sizes) {
      results.add(rows.subList(start, start + size));
      start += size;
    }
    return results;
  }

  /** The score has overwritten the field of its name, so the rows are read again by their ids. */
  private List<Row> withHiddenField(List<Row> scored, Parts parts) {
    Map<String, Row> whole = new HashMap<>();
    for (List<String> ids : Lists.split(scored.stream().map(Row::id).distinct().toList(), 1000)) {
      entities.fetch(session, scope, ids, parts).forEach(row -> whole.put(row.id(), row));
    }
    return scored.stream()
        .map(it -> whole.getOrDefault(it.id(), it).withScore(it.score()))
        .toList();
  }
}
