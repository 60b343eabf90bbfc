package dev.cistern.vector.milvus.internal;

import dev.cistern.vector.Filter.Operator;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.FilterTranslator;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Translates comparisons, on declared fields and on the keys of JSON fields. Milvus can look for a
 * value in a list, but cannot order its elements or look into the maps among them. So there, the
 * rows that hold a list are left to the core.
 */
record MilvusFilters(MilvusSchema schema, Predicate<JsonKey> hasNoMaps)
    implements FilterTranslator<Condition> {
  /** Each dot doubles the places that a name can stand for. */
  private static final int MOST_DOTS = 3;

  // Milvus does not unescape keys, and compares them with the raw text of the stored JSON.
  private static final Pattern REACHABLE_KEY =
      Pattern.compile("[^\"\\\\\\[\\]<>&\\p{Cntrl}\\u2028\\u2029\\x{10000}-\\x{10FFFF}]+");
  private static final Pattern POSITION = Pattern.compile("\\d+");

  @Override
  public Optional<Clause<Condition>> complement(Clause<Condition> clause) {
    return Condition.complement(clause);
  }

  @Override
  public Selection<Condition> equality(Comparison comparison) {
    return translate(comparison);
  }

  @Override
  public Selection<Condition> range(Comparison comparison) {
    return translate(comparison);
  }

  @Override
  public Clause<Condition> presence(Field field) {
    return atAnyDot(field.path(), (key, rest) -> atMost(presence(key))).possible();
  }

  private Clause<Condition> presence(String name) {
    Column column = schema.columns().get(name);
    if (column != null) {
      return column.nullable()
          ? Condition.of(name + " is not null", Optional::empty)
          : Clause.everything();
    }
    return Clause.any(
        schema.containers().stream()
            .<Clause<Condition>>map(
                it ->
                    REACHABLE_KEY.matcher(name).matches()
                        ? Condition.of(key(it, it.name(), name).exists(), Optional::empty)
                        : Clause.everything())
            .toList());
  }

  private Selection<Condition> translate(Comparison comparison) {
    Field field = comparison.field();
    if (field.name().chars().filter(c -> c == '.').count() > MOST_DOTS) {
      return unknown();
    }
    if (field.within() == null) {
      return negatedIf(
          comparison, atAnyDot(field.name(), (key, rest) -> atTop(key, rest, comparison)));
    }
    Column map = schema.columns().get(field.within());
    return map == null || !map.type().equals(Column.JSON)
        ? unknown()
        : negatedIf(comparison, inside(map, map.name(), field.name(), comparison));
  }

  /** Joins the readings of a name: as one key, and as a key and a further name at each dot. */
  private Selection<Condition> atAnyDot(
      String name, BiFunction<String, Optional<String>, Selection<Condition>> reading) {
    List<Selection<Condition>> readings =
        new ArrayList<>(List.of(reading.apply(name, Optional.empty())));
    for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
      readings.add(reading.apply(name.substring(0, dot), Optional.of(name.substring(dot + 1))));
    }
    return Selection.any(readings);
  }

  private Selection<Condition> atTop(String key, Optional<String> rest, Comparison comparison) {
    Column column = schema.columns().get(key);
    if (column == null) {
      return schema.containers().stream()
          .map(container -> atKey(container, container.name(), key, rest, comparison))
          .reduce((bag, hiddenByIt) -> bag.orPerhaps(hiddenByIt.possible()))
          .orElse(Selection.exactly(Clause.nothing()));
    }
    if (rest.isEmpty()) {
      return inColumn(column, comparison);
    }
    if (!column.type().equals(Column.JSON)) {
      return Selection.exactly(Clause.nothing());
    }
    // Not every release can ask whether a whole field is a list, but then it lacks this key.
    String first = rest.get().split("\\.", 2)[0];
    return !REACHABLE_KEY.matcher(first).matches() || POSITION.matcher(first).matches()
        ? unknown()
        : inside(column, key, rest.get(), comparison)
            .orPerhaps(
                Condition.of(Expressions.not(key(column, key, first).exists()), Optional::empty));
  }

  private Selection<Condition> inside(
      Column root, String path, String name, Comparison comparison) {
    return atAnyDot(name, (key, rest) -> atKey(root, path, key, rest, comparison));
  }

  private Selection<Condition> atKey(
      Column root, String parent, String name, Optional<String> rest, Comparison comparison) {
    if (!REACHABLE_KEY.matcher(name).matches()) {
      return unknown();
    }
    JsonKey key = key(root, parent, name);
    Selection<Condition> selection =
        rest.isEmpty()
            ? inJson(key, comparison)
            : inside(root, key.path(), rest.get(), comparison).orPerhaps(key.isList());
    // Milvus takes a key of digits for a position in a list too.
    return POSITION.matcher(name).matches() ? atMost(selection.possible()) : selection;
  }

  private Selection<Condition> inJson(JsonKey key, Comparison comparison) {
    Operator operator = comparison.operator();
    List<Object> values = comparison.values();
    // Where the stored number and the literal differ in type, Milvus compares them as doubles.
    if (values.stream().noneMatch(Decimals::mayBeRounded)) {
      return operator == Operator.EQ
          ? Selection.exactly(key.equalsAny(values))
          : Selection.exactly(key.passes(operator, values)).orPerhaps(key.isList());
    }
    if (key.root().equals(Column.DYNAMIC)) {
      return unknown(); // it is shown rounded, but compared as it is stored
    }
    // Rounding can make two numbers equal, but cannot swap them.
    Selection<Condition> scalars =
        operator == Operator.EQ
            ? atMost(key.passes(operator, values))
            : new Selection<>(
                key.passes(comparison.including(false).operator(), values),
                key.passes(comparison.including(true).operator(), values));
    return scalars.orPerhaps(key.isList());
  }

  private Selection<Condition> inColumn(Column column, Comparison given) {
    Optional<Comparison> fitted;
    if (column.isInteger()) {
      fitted = given.onIntegers();
    } else if (column.isDecimal()) {
      fitted = given.value() instanceof Number ? onDecimals(column, given) : Optional.empty();
    } else if (column.type().equals(Column.STRING) || column.type().equals("Bool")) {
      Class<?> type = column.type().equals(Column.STRING) ? String.class : Boolean.class;
      fitted = Optional.of(given).filter(it -> type.isInstance(it.value()));
    } else {
      return unknown();
    }
    if (fitted.isEmpty()) {
      return Selection.exactly(Clause.nothing());
    }
    Comparison comparison = fitted.get();
    if (column.array() && (comparison.operator() != Operator.EQ || column.isDecimal())) {
      return unknown();
    }
    String name = column.name();
    String holds =
        column.array()
            ? Expressions.contains("array", name, comparison.values())
            : Expressions.compare(name, comparison.operator(), comparison.values());
    String isNull = column.nullable() ? name + " is null" : Expressions.NONE;
    return Selection.exactly(
        Condition.of(holds, () -> Optional.of(Expressions.any(isNull, Expressions.not(holds)))));
  }

  /**
   * Returns a comparison with literals that need no rounding. Otherwise 0.10000000001 would equal a
   * {@code Float} of 0.1.
   */
  private static Optional<Comparison> onDecimals(Column column, Comparison comparison) {
    if (comparison.operator() == Operator.EQ) {
      List<Object> storable =
          comparison.values().stream()
              .filter(
                  it -> comparison.with(List.of(it)).holdsFor(column.asRead(column.nearest(it))))
              .<Object>map(column::nearest)
              .toList();
      return storable.isEmpty() ? Optional.empty() : Optional.of(comparison.with(storable));
    }
    double bound = column.nearest(comparison.value());
    return Optional.of(
        comparison.including(comparison.holdsFor(column.asRead(bound))).with(List.of(bound)));
  }

  private JsonKey key(Column root, String parent, String name) {
    return new JsonKey(
        root, parent + "[\"" + name + "\"]", Reserved.isReserved(name) ? key -> true : hasNoMaps);
  }
}
