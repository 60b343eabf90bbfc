package dev.cistern.vector.milvus.internal;

import static dev.cistern.vector.milvus.internal.Expressions.NONE;
import static dev.cistern.vector.milvus.internal.Expressions.all;
import static dev.cistern.vector.milvus.internal.Expressions.any;
import static dev.cistern.vector.milvus.internal.Expressions.not;

import dev.cistern.vector.Filter.Operator;
import dev.cistern.vector.spi.Clause;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Writes the tests of one key inside a JSON field.
 *
 * <p>A comparison with a key that is absent, or of another type, is false before Milvus 2.6.20 and
 * "unknown" since, and {@code not} keeps it unknown. So a complement lists every way in which a row
 * can fail a test, each as something that comes out true under both logics.
 *
 * @param path such as {@code metadata["file"]["name"]}
 * @param hasNoMaps whether it is known that no row holds a map under the key, for which Milvus has
 *     no test
 */
record JsonKey(Column root, String path, Predicate<JsonKey> hasNoMaps) {
  /** Returns the rows with a list under the key, unless there is nothing in it to match. */
  Clause<Condition> isList() {
    return clause(all(exists(), hasElements()), () -> isScalarUnlike(List.of()));
  }

  /** Returns the rows in which the key, or an element of its list, equals one of some values. */
  Clause<Condition> equalsAny(List<Object> values) {
    Object value = values.get(0);
    String list = Expressions.list(values);
    String equal =
        values.size() > 1 ? path + " in " + list : Expressions.compare(path, Operator.EQ, values);
    String contained =
        value instanceof Long ? containsWhole(list) : Expressions.contains("json", path, values);
    return clause(
        any(equal, contained),
        () ->
            any(
                all(isLike(value), not(equal)),
                isScalarUnlike(value),
                all(hasElements(), not(contained))));
  }

  /** Returns the rows in which the key itself passes a comparison. */
  Clause<Condition> passes(Operator operator, List<Object> values) {
    return clause(
        Expressions.compare(path, operator, values),
        () -> any(isScalarUnlike(values.get(0)), hasElements()));
  }

  /** Returns an expression that only a map under the key can fail, and only since 2.6.20. */
  String isDecided() {
    return any(isAbsent(), not(isLike("")), isScalarUnlike(List.of()), hasElements());
  }

  String exists() {
    return "exists " + path;
  }

  private String hasElements() {
    return "array_length(" + path + ") != 0";
  }

  private Clause<Condition> clause(String holds, Supplier<String> failsOtherwise) {
    return Condition.of(
        holds,
        () ->
            hasNoMaps.test(this)
                ? Optional.of(any(not(holds), isAbsent(), failsOtherwise.get()))
                : Optional.empty());
  }

  private String isAbsent() {
    return any(root.nullable() ? root.name() + " is null" : NONE, not(exists()));
  }

  /** Older releases find a stored 2.0 only by a literal with a point. Printing doubles is slow. */
  private String containsWhole(String list) {
    String call = "json_contains_any(" + path + ", ";

    return any(call + list + ")", call + list.replace(",", ".0,").replace("]", ".0]") + ")");
  }

  private String isScalarUnlike(Object value) {
    return any(
        value instanceof String ? NONE : isLike(""),
        value instanceof Number ? NONE : isLike(0),
        value instanceof Boolean ? NONE : isLike(true));
  }

  private String isLike(Object value) {
    if (value instanceof Boolean) {
      return any(path + " == true", path + " == false");
    }
    return path + " >= " + (value instanceof String ? "\"\"" : Double.toString(-Double.MAX_VALUE));
  }
}
