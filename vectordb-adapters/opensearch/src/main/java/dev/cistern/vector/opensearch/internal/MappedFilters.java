package dev.cistern.vector.opensearch.internal;

import com.google.gson.JsonElement;
import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.Selection;
import dev.cistern.vector.spi.Trees;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Filters in another client's index. They mean what {@code _source} holds, of which the server
 * indexes only a likeness: it takes 7 for "7", rounds, lowers case, and flattens lists within
 * lists. So it can rule documents out, but is never sure of a match. Each clause here lets through
 * at least the documents that match, and the core tests those.
 */
record MappedFilters(OpenSearchSchema schema) implements OpenSearchFilters {
  // One query on a field with doc values can become this many of Lucene's clauses.
  private static final int SIZE = 3;
  private static final int LONGEST_BOUND = 250;
  private static final Set<String> OTHER_SCALARS =
      Set.of("text", "keyword", "boolean", "date", "date_nanos", "ip");
  private static final Pattern DAY = Pattern.compile("(2\\d{3})-(0[1-9]|1[0-2])-([0-3]\\d).*");
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  /** Returns whether a document may hold a value that the mapping does not tell of. */
  static boolean hidesFields(MappedField closest) {
    return !closest.hasProperties() || closest.ignoresUnmapped();
  }

  @Override
  public Selection<Condition> equality(Comparison comparison) {
    return range(comparison);
  }

  @Override
  public Selection<Condition> range(Comparison comparison) {
    Clause<Condition> possible =
        on(
            comparison.field(),
            field -> field.hasProperties() ? Clause.nothing() : narrowed(field, comparison));
    return negatedIf(comparison, atMost(possible));
  }

  @Override
  public Clause<Condition> presence(Field name) {
    return on(name, this::present);
  }

  private Clause<Condition> on(Field name, Function<MappedField, Clause<Condition>> clauseOf) {
    MappedField field = schema.closest(name.path());
    if (!field.name().equals(name.path())) {
      return hidesFields(field) ? Clause.everything() : Clause.nothing();
    }
    if (!field.hasProperties() && !schema.keepsInSource(field.name())) {
      throw BackendException.unsupported(
          field.name(), "is left out of _source, so no filter can see it");
    }
    Clause<Condition> clause = clauseOf.apply(field);
    if (clause.isEverything() || clause.isNothing()) {
      return clause;
    }
    if (field.ignoresUnmapped()) { // documents may be older than the field's mapping
      clause = clause.or(Condition.exists(field.name()).not());
    }
    if (field.nestedIn() != null) {
      Condition inner = Condition.query(clause);
      Map<String, ?> nested = Map.of("path", field.nestedIn(), "query", inner.json());
      clause = Clause.of(new Condition(Map.of("nested", nested), inner.size()));
    }
    boolean skipsValues =
        field.get("ignore_malformed").equals("true")
            || schema.setting("mapping.ignore_malformed").equals("true");
    return skipsValues ? clause.or(Condition.of("term", "_ignored", field.name(), 1)) : clause;
  }

  private Clause<Condition> narrowed(MappedField field, Comparison comparison) {
    Object value = comparison.value();
    String type = field.type();
    if (field.get("index").equals("false")) {
      return Clause.everything();
    }
    Optional<Clause<Condition>> narrow = Optional.empty();
    if (value instanceof Number && isNumeric(type)) {
      narrow = anyOf(comparison, it -> aroundNumber(field, comparison.operator(), (Number) it));
    } else if (value instanceof Boolean && type.equals("boolean")) {
      narrow = Optional.of(Condition.of("term", field.name(), value, SIZE));
    } else if (value instanceof String && type.equals("date") && !field.has("format")) {
      narrow = anyOf(comparison, it -> aroundDay(field, comparison.operator(), (String) it));
    } else if (value instanceof String && (type.equals("keyword") || type.equals("text"))) {
      narrow = onKeyword(field, comparison).or(() -> onSubfield(field, comparison));
    } else if (isNumeric(type) && comparison.holdsFor("")) { // which is indexed as no value
      return Clause.everything();
    }
    return narrow.orElseGet(() -> present(field));
  }

  private Clause<Condition> present(MappedField field) {
    boolean indexesEveryValue =
        (isNumeric(field.type()) || OTHER_SCALARS.contains(field.type()))
            && !field.get("index").equals("false")
            && !field.has("ignore_above");
    return indexesEveryValue ? Condition.exists(field.name()) : Clause.everything();
  }

  private Optional<Clause<Condition>> onSubfield(MappedField field, Comparison comparison) {
    for (Map.Entry<String, JsonElement> entry :
        Trees.object(field.mapping(), "fields").entrySet()) {
      MappedField subfield = field.child(entry.getKey(), entry.getValue().getAsJsonObject());
      Optional<Clause<Condition>> clause = onKeyword(subfield, comparison);
      if (clause.isPresent()) {
        // A subfield can be added later, and then lacks the documents that were there.
        Clause<Condition> older = present(field).and(Condition.exists(subfield.name()).not());
        return Optional.of(clause.get().or(older));
      }
    }
    return Optional.empty();
  }

  private static Optional<Clause<Condition>> onKeyword(MappedField field, Comparison comparison) {
    if (!field.type().equals("keyword") || field.get("index").equals("false")) {
      return Optional.empty();
    }
    int longest =
        comparison.values().stream().mapToInt(it -> ((String) it).length()).max().orElse(0);
    if (comparison.operator() == Filter.Operator.EQ) {
      return field.has("ignore_above") && longest > Integer.parseInt(field.get("ignore_above"))
          ? Optional.empty()
          : Optional.of(Condition.terms(field.name(), comparison.values(), SIZE));
    }
    return field.has("ignore_above") || field.has("normalizer") || longest > LONGEST_BOUND
        ? Optional.empty()
        : Optional.of(
            between(field, comparison.operator(), comparison.value(), comparison.value()));
  }

  /**
   * An integer type drops a value's fraction, and the others round it. Neither changes the order.
   */
  private static Optional<Clause<Condition>> aroundNumber(
      MappedField field, Filter.Operator operator, Number number) {
    double value = number.doubleValue();
    if (MappedField.INTEGERS.containsKey(field.type())) {
      return Math.abs(value) < MappedField.INTEGERS.get(field.type())
          ? Optional.of(between(field, operator, number.longValue(), number.longValue()))
          : Optional.empty();
    }
    // A margin also takes in both zeros, which the server tells apart.
    double margin =
        switch (field.type()) {
          case "double" -> Math.ulp(value);
          case "float" -> 2 * Math.ulp((float) value);
          default -> Math.abs(value) / 256 + 0x1p-23;
        };
    return Math.abs(value) + margin < MappedField.FRACTIONS.getOrDefault(field.type(), 0.0)
        ? Optional.of(between(field, operator, value - margin, value + margin))
        : Optional.empty();
  }

  /**
   * Filters order dates as strings, which any zone keeps within a day of their order in time. The
   * default format also takes milliseconds as a string: those from 10^12 (in 2001) up to twice that
   * (in 2033) sort before any date of this millennium, and others may sort anywhere.
   */
  private static Optional<Clause<Condition>> aroundDay(
      MappedField field, Filter.Operator operator, String date) {
    Matcher parts = DAY.matcher(date);
    if (!parts.matches() || operator == Filter.Operator.LT || operator == Filter.Operator.LTE) {
      return Optional.empty();
    }
    LocalDate month =
        LocalDate.of(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)), 1);
    int day = Math.min(Integer.parseInt(parts.group(3)), month.lengthOfMonth());
    long start = (month.toEpochDay() + day - 1) * DAY_MILLIS;
    if (operator == Filter.Operator.EQ) {
      return Optional.of(between(field, operator, start - DAY_MILLIS, start + 2 * DAY_MILLIS));
    }
    long from = Math.min(start - DAY_MILLIS, 2_000_000_000_000L);
    return Optional.of(
        between(field, operator, from, from)
            .or(between(field, Filter.Operator.LT, 0, 1_000_000_000_000L)));
  }

  private static Optional<Clause<Condition>> anyOf(
      Comparison comparison, Function<Object, Optional<Clause<Condition>>> clauseOf) {
    List<Clause<Condition>> clauses =
        comparison.values().stream().map(clauseOf).flatMap(Optional::stream).toList();
    return clauses.size() < comparison.values().size()
        ? Optional.empty()
        : Optional.of(Clause.any(clauses));
  }

  /** Returns a range with those of its ends that an operator has, both included. */
  private static Clause<Condition> between(
      MappedField field, Filter.Operator operator, Object low, Object high) {
    Map<String, ?> ends =
        switch (operator) {
          case EQ -> Map.of("gte", low, "lte", high);
          case GT, GTE -> Map.of("gte", low);
          case LT, LTE -> Map.of("lte", high);
        };
    return Condition.of("range", field.name(), ends, SIZE);
  }

  private static boolean isNumeric(String type) {
    return MappedField.INTEGERS.containsKey(type) || MappedField.FRACTIONS.containsKey(type);
  }
}
