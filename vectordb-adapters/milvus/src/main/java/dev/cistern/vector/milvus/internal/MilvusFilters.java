package dev.cistern.vector.milvus.internal;

import dev.cistern.vector.Filter.Operator;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.FilterTranslator;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Selection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/**
 * Translates comparisons, on declared fields and on the keys of JSON fields. Milvus can look for a
 * value in a list, but cannot order its elements or look into the maps among them. So there, the
 * rows that hold a list are left to the core.
 */
final class MilvusFilters implements FilterTranslator<Clause> {
  /** Each dot doubles the places that a name can stand for. */
  private static final int MOST_DOTS = 3;

  // Milvus does not unescape keys, and compares them with the raw text of the stored JSON.
  private static final Pattern REACHABLE_KEY =
      Pattern.compile("[^\"\\\\\\[\\]<>&\\p{Cntrl}\\u2028\\u2029\\x{10000}-\\x{10FFFF}]+");
  private static final Pattern POSITION = Pattern.compile("\\d+");

  private final MilvusSchema schema;
  private final boolean mapsAreListed;
  private final ToLongFunction<String> count;
  private final Map<String, Optional<String>> mapTests = new HashMap<>();

  /**
   * Makes the translator for one call.
   *
   * @param mapsAreListed whether to rely on {@link MilvusRecords#MAPS}, which spares two counts
   * @param count counts the namespace's rows that meet an expression
   */
  MilvusFilters(MilvusSchema schema, boolean mapsAreListed, ToLongFunction<String> count) {
    this.schema = schema;
    this.mapsAreListed = mapsAreListed;
    this.count = count;
  }

  @Override
  public Clause everything() {
    return Clause.ALL;
  }

  @Override
  public Clause nothing() {
    return Clause.NONE;
  }

  @Override
  public Clause and(List<Clause> clauses) {
    return Clause.join(true, clauses);
  }

  @Override
  public Clause or(List<Clause> clauses) {
    return Clause.join(false, clauses);
  }

  @Override
  public Optional<Clause> complement(Clause clause) {
    return clause.complement().get();
  }

  @Override
  public Selection<Clause> equality(Comparison comparison) {
    return translate(comparison);
  }

  @Override
  public Selection<Clause> range(Comparison comparison) {
    return translate(comparison);
  }

  @Override
  public Clause presence(Field field) {
    return atAnyDot(field.path(), (key, rest) -> atMost(presence(key))).possible();
  }

  private Clause presence(String name) {
    Column column = schema.columns().get(name);
    if (column != null) {
      return column.nullable() ? Clause.of(name + " is not null", Optional::empty) : everything();
    }
    return or(
        schema.containers().stream()
            .map(
                it ->
                    REACHABLE_KEY.matcher(name).matches()
                        ? Clause.of(key(it, it.name(), name).exists(), Optional::empty)
                        : everything())
            .toList());
  }

  private Selection<Clause> translate(Comparison comparison) {
    Field field = comparison.field();
    if (field.name().chars().filter(c -> c == '.').count() > MOST_DOTS) {
      return unknown();
    }
    if (field.within() == null) {
      Selection<Clause> selection =
          negatedIf(
              comparison, atAnyDot(field.name(), (key, rest) -> atTop(key, rest, comparison)));
      // Another client may have replaced a map and left its key in the list.
      return mapsAreListed && comparison.negated() ? atMost(selection.possible()) : selection;
    }
    Column map = schema.columns().get(field.within());
    return map == null || !map.type().equals(Column.JSON)
        ? unknown()
        : negatedIf(comparison, inside(map, map.name(), field.name(), comparison));
  }

  /** Joins the readings of a name: as one key, and as a key and a further name at each dot. */
  private Selection<Clause> atAnyDot(
      String name, BiFunction<String, Optional<String>, Selection<Clause>> reading) {
    Selection<Clause> all = reading.apply(name, Optional.empty());
    for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
      Selection<Clause> nested =
          reading.apply(name.substring(0, dot), Optional.of(name.substring(dot + 1)));
      all =
          orPerhaps(
              new Selection<>(or(List.of(all.sure(), nested.sure())), all.possible()),
              nested.possible());
    }
    return all;
  }

  private Selection<Clause> atTop(String key, Optional<String> rest, Comparison comparison) {
    Column column = schema.columns().get(key);
    if (column == null) {
      return schema.containers().stream()
          .map(container -> atKey(container, container.name(), key, rest, comparison))
          .reduce((bag, hiddenByIt) -> orPerhaps(bag, hiddenByIt.possible()))
          .orElse(Selection.exactly(nothing()));
    }
    if (rest.isEmpty()) {
      return inColumn(column, comparison);
    }
    if (!column.type().equals(Column.JSON)) {
      return Selection.exactly(nothing());
    }
    // Not every release can ask whether a whole field is a list, but then it lacks this key.
    String first = rest.get().split("\\.", 2)[0];
    return !REACHABLE_KEY.matcher(first).matches() || POSITION.matcher(first).matches()
        ? unknown()
        : orPerhaps(
            inside(column, key, rest.get(), comparison),
            Clause.of(Expressions.not(key(column, key, first).exists()), Optional::empty));
  }

  private Selection<Clause> inside(Column root, String path, String name, Comparison comparison) {
    return atAnyDot(name, (key, rest) -> atKey(root, path, key, rest, comparison));
  }

  private Selection<Clause> atKey(
      Column root, String parent, String name, Optional<String> rest, Comparison comparison) {
    if (!REACHABLE_KEY.matcher(name).matches()) {
      return unknown();
    }
    JsonKey key = key(root, parent, name);
    Selection<Clause> selection =
        rest.isEmpty()
            ? inJson(key, comparison)
            : orPerhaps(inside(root, key.path(), rest.get(), comparison), key.isList());
    // Milvus takes a key of digits for a position in a list too.
    return POSITION.matcher(name).matches() ? atMost(selection.possible()) : selection;
  }

  private Selection<Clause> inJson(JsonKey key, Comparison comparison) {
    Operator operator = comparison.operator();
    List<Object> values = comparison.values();
    if (values.stream().noneMatch(MilvusFilters::mayBeRounded)) {
      return operator == Operator.EQ
          ? Selection.exactly(key.equalsAny(values))
          : orPerhaps(Selection.exactly(key.passes(operator, values)), key.isList());
    }
    if (key.root().equals(Column.DYNAMIC)) {
      return unknown(); // it is shown rounded, but compared as it is stored
    }
    // Rounding can make two numbers equal, but cannot swap them.
    Selection<Clause> scalars =
        operator == Operator.EQ
            ? atMost(key.passes(operator, values))
            : new Selection<>(
                key.passes(sameDirection(operator, false), values),
                key.passes(sameDirection(operator, true), values));
    return orPerhaps(scalars, key.isList());
  }

  private Selection<Clause> inColumn(Column column, Comparison given) {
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
      return Selection.exactly(nothing());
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
        Clause.of(holds, () -> Optional.of(Expressions.any(isNull, Expressions.not(holds)))));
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
    Operator operator =
        sameDirection(comparison.operator(), comparison.holdsFor(column.asRead(bound)));
    return Optional.of(Comparison.of(column.name(), operator, bound, false));
  }

  private Selection<Clause> orPerhaps(Selection<Clause> selection, Clause doubtful) {
    return new Selection<>(selection.sure(), or(List.of(selection.possible(), doubtful)));
  }

  private JsonKey key(Column root, String parent, String name) {
    boolean listed = mapsAreListed && parent.equals(MilvusSchema.BAG);
    return new JsonKey(root, parent + "[\"" + name + "\"]", key -> mapTest(key, name, listed));
  }

  /** Where maps are not listed, two counts may show that none stands in the way. */
  private Optional<String> mapTest(JsonKey key, String name, boolean listed) {
    if (Reserved.isReserved(name)) {
      return Optional.of(Expressions.NONE);
    }
    if (listed) {
      String maps = MilvusSchema.BAG + "[\"" + MilvusRecords.MAPS + "\"]";
      return Optional.of(Expressions.contains("json", maps, List.of(name)));
    }
    return mapTests.computeIfAbsent(
        key.path(),
        unused ->
            count.applyAsLong(key.isDecided()) == count.applyAsLong(Expressions.ALL)
                ? Optional.of(Expressions.NONE)
                : Optional.empty());
  }

  /** Where the stored number and the literal differ in type, Milvus compares them as doubles. */
  private static boolean mayBeRounded(Object value) {
    return value instanceof Number number
        && Math.abs(number.doubleValue()) >= MilvusRecords.MAX_EXACT_LONG;
  }

  private static Operator sameDirection(Operator range, boolean inclusive) {
    if (range == Operator.GT || range == Operator.GTE) {
      return inclusive ? Operator.GTE : Operator.GT;
    }
    return inclusive ? Operator.LTE : Operator.LT;
  }
}
