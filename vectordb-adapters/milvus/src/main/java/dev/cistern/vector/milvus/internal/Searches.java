package dev.cistern.vector.milvus.internal;

import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Search;
import dev.cistern.vector.spi.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Runs a collection's searches, as many to a request as the server takes. */
record Searches(Entities entities, Expressions expressions, RowCodec codec) {
  /** The most vectors in a request on Zilliz Cloud's free and serverless plans. */
  private static final int SMALL_PLAN_VECTORS = 10;

  private static final Pattern TOO_MANY_VECTORS = Pattern.compile("\\bnq\\b");

  List<Row> one(Session session, Scope scope, Search search) {
    return send(session, scope, List.of(search)).get(0);
  }

  List<List<Row>> all(Session session, Scope scope, List<Search> searches) {
    // One request takes many vectors, but one filter and one limit.
    record Shape(Filter filter, int limit, boolean withVectors) {}
    Map<Shape, List<Integer>> byShape = new LinkedHashMap<>();
    for (int i = 0; i < searches.size(); i++) {
      Search search = searches.get(i);
      Shape shape = new Shape(search.filter(), search.limit(), search.withVectors());
      byShape.computeIfAbsent(shape, unused -> new ArrayList<>()).add(i);
    }
    List<List<Integer>> groups = List.copyOf(byShape.values());
    int most = entities.server().maxSearchVectors();
    List<List<List<Row>>> answers =
        session.inParallel(
            groups,
            group -> inParts(session, scope, group.stream().map(searches::get).toList(), most));
    List<List<Row>> results = new ArrayList<>(Collections.nCopies(searches.size(), List.of()));
    for (int group = 0; group < groups.size(); group++) {
      for (int i = 0; i < groups.get(group).size(); i++) {
        results.set(groups.get(group).get(i), answers.get(group).get(i));
      }
    }
    return results;
  }

  private List<List<Row>> inParts(Session session, Scope scope, List<Search> alike, int most) {
    int size = Math.min(most, alike.size());
    List<List<Search>> parts = new ArrayList<>();
    for (int from = 0; from < alike.size(); from += size) {
      parts.add(alike.subList(from, Math.min(from + size, alike.size())));
    }
    return session.inParallel(parts, part -> sendOrShrink(session, scope, part)).stream()
        .flatMap(List::stream)
        .toList();
  }

  /** Zilliz does not publish the words of its refusal, so above its limit any refusal counts. */
  private List<List<Row>> sendOrShrink(Session session, Scope scope, List<Search> alike) {
    int size = alike.size();
    try {
      return send(session, scope, alike);
    } catch (BackendException e) {
      boolean mayBeTooMany =
          size > SMALL_PLAN_VECTORS
              || (size > 1 && TOO_MANY_VECTORS.matcher(e.getMessage()).find());
      if (e.kind() != Kind.REJECTED || !mayBeTooMany) {
        throw e;
      }
    }
    int fewer = size > SMALL_PLAN_VECTORS ? SMALL_PLAN_VECTORS : size / 2;
    List<List<Row>> results = inParts(session, scope, alike, fewer);
    entities.server().limitSearchVectors(fewer); // only now is it clear that size was the cause
    return results;
  }

  private List<List<Row>> send(Session session, Scope scope, List<Search> alike) {
    Search first = alike.get(0);
    Layout layout = entities.layout();
    Request.Body members =
        out ->
            out.field("annsField", layout.vector())
                .field("limit", first.limit())
                .field("outputFields", layout.outputFields(first.withVectors()))
                .field("data", alike.stream().map(Search::vector).toList());
    String expression = expressions.of(first.filter());
    Optional<Reply<List<Row>>> reply =
        entities.search(session, scope, expression, members, in -> codec.read(in, true));
    List<Row> rows = reply.map(Reply::data).orElse(List.of());
    if (alike.size() == 1 || rows.isEmpty()) {
      return Collections.nCopies(alike.size(), rows);
    }
    List<Integer> sizes = reply.orElseThrow().topks();
    if (sizes.size() != alike.size()
        || sizes.stream().mapToInt(Integer::intValue).sum() != rows.size()) {
      // Older releases do not say where one vector's rows end.
      return session.inParallel(alike, search -> one(session, scope, search));
    }
    List<List<Row>> results = new ArrayList<>();
    int start = 0;
    for (int size : sizes) {
      results.add(rows.subList(start, start + size));
      start += size;
    }
    return results;
  }
}
