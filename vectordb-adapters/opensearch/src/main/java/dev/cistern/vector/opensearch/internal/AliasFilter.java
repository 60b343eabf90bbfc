package dev.cistern.vector.opensearch.internal;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.StoredRecord;
import dev.cistern.vector.spi.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps upserts inside an alias's filter, which the server applies to searches only. */
record AliasFilter(OpenSearchSchema schema, Reads reads) {
  /** Refuses records that would land outside the filter, or replace a document outside it. */
  void check(Session session, List<StoredRecord> records) {
    Filter inside = implying(schema.aliasFilter());
    List<String> unseen = new ArrayList<>();
    for (StoredRecord record : records) {
      Row old = record.old();
      if (old == null) {
        unseen.add(record.id());
      }
      Map<String, ?> indexed =
          schema.hasOwnLayout()
              ? Map.of(OwnRecords.TERMS, Terms.ofAll(record.fields()), OwnRecords.KEY, record.id())
              : record.fields();
      if ((old == null || !old.fields().equals(record.fields())) && !inside.matches(indexed)) {
        throw BackendException.unsupported(
            "record "
                + record.label()
                + " is not sure to pass the alias's filter "
                + schema.aliasFilter()
                + "; change it, or write to the index itself");
      }
    }
    List<Row> taken =
        unseen.isEmpty()
            ? List.of()
            : reads.sample(session, schema.indexName(), Condition.ids(unseen), 1, Parts.IDS);
    if (!taken.isEmpty()) {
      throw BackendException.invalid(
          "the id \"" + taken.get(0).id() + "\" belongs to a document outside the alias's filter");
    }
  }

  /** Returns a filter that implies a query. Of queries, it knows only terms and their joins. */
  private Filter implying(JsonElement query) {
    List<Filter> all = new ArrayList<>();
    for (Map.Entry<String, JsonElement> kind : query.getAsJsonObject().entrySet()) {
      for (Map.Entry<String, JsonElement> part : kind.getValue().getAsJsonObject().entrySet()) {
        List<JsonElement> given =
            part.getValue() instanceof JsonArray array ? array.asList() : List.of(part.getValue());
        List<Filter> operands =
            given.stream().map(it -> operand(kind.getKey(), part.getKey(), it)).toList();
        boolean needsAll = kind.getKey().equals("bool") && !part.getKey().equals("should");
        all.add(needsAll ? new Filter.And(operands) : new Filter.Or(operands));
      }
    }
    return new Filter.And(all);
  }

  private Filter operand(String kind, String key, JsonElement operand) {
    if (kind.equals("bool") && Set.of("filter", "must", "should").contains(key)) {
      return implying(operand);
    }
    JsonElement given = operand.isJsonObject() ? Trees.at(operand, "value") : operand;
    if (!Set.of("term", "terms", "match", "match_phrase").contains(kind)
        || !(given instanceof JsonPrimitive value)) {
      return Filter.NONE;
    }
    MappedField field = schema.closest(key); // for a subfield, the field that it is made from
    String name = field.hasProperties() ? key : field.name();
    if (value.isNumber()) {
      return value.getAsString().matches("-?\\d{1,18}")
          ? Filter.eq(name, value.getAsLong())
          : Filter.NONE;
    }
    return Filter.eq(name, value.isBoolean() ? value.getAsBoolean() : value.getAsString());
  }
}
