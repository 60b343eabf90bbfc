package dev.cistern.vector.pinecone.internal;

import com.google.gson.JsonPrimitive;
import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides how a filter can be answered in a namespace, or refuses it. */
record Selector(IndexModel index, DataPlane plane) {
  Selection forReading(Session session, Scope scope, Filter filter) {
    return select(session, scope, filter, false);
  }

  /**
   * Goes by the namespace's schema as it is now, since a mistake here cannot be undone. A negation
   * could take every record of an index that was made again, so it gets the index's too.
   */
  Selection forDeleting(Session session, Scope scope, Filter filter) {
    Selector selector = Selection.of(filter).hasNegation() ? withCurrentIndex(session) : this;
    return selector.select(session, scope, filter, true);
  }

  private Selector withCurrentIndex(Session session) {
    try {
      return new Selector(IndexModel.find(session, index.name()).orElse(index), plane);
    } catch (BackendException e) {
      if (!DataPlane.OUTAGES.contains(e.kind())) {
        throw e;
      }
      return this; // records can be deleted while the control plane is down
    }
  }

  private Selection select(Session session, Scope scope, Filter filter, boolean current) {
    Selection selection = Selection.of(filter);
    if (filter.equals(Filter.ALL)) {
      return selection;
    }
    checkFilterable(session, scope, selection.fields(), current);
    if (!index.isPodBased()) {
      return selection;
    }
    // Pods cannot list their records for the client to check. But they can count by a filter, and
    // so show that there is nothing to check.
    selection.negatedRangeFields().forEach(field -> checkOnlyNumbers(session, scope, field));
    return new Selection(filter, filter);
  }

  /** A field that is not indexed looks absent, so its negation would match every record. */
  private void checkFilterable(Session session, Scope scope, Set<String> fields, boolean current) {
    fields.forEach(Expressions::checkName);
    Optional<Set<String>> ofNamespace = Optional.empty();
    String namespace = scope.namespace();
    // The default namespace is never made by a request, so it cannot be given a schema.
    if (namespace != null && !index.isPodBased()) {
      NamespaceSchemas schemas = plane.namespaces();
      ofNamespace =
          current ? schemas.current(session, namespace) : schemas.recent(session, namespace);
    }
    Set<String> filterable = ofNamespace.or(index::filterableFields).orElse(fields);
    for (String field : fields) {
      if (!filterable.contains(field)) {
        throw BackendException.unsupported(
            "field "
                + new JsonPrimitive(field)
                + " is not among those that this "
                + (ofNamespace.isPresent() ? "namespace" : "index")
                + " can filter on");
      }
    }
  }

  private void checkOnlyNumbers(Session session, Scope scope, String field) {
    Filter isNumber = Filter.or(Filter.gte(field, 0), Filter.lt(field, 0));
    long present = plane.count(session, scope, Map.of("filter", Expressions.exists(field, true)));
    if (present > plane.count(session, scope, isNumber)) {
      throw BackendException.unsupported(
          "a pod-based index cannot match a negated range on field "
              + new JsonPrimitive(field)
              + ", as some of its values are not numbers");
    }
  }
}
