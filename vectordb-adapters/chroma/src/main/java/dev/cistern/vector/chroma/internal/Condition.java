package dev.cistern.vector.chroma.internal;

import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Lists;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** One of Chroma's tests of a field, such as {@code {"year": {"$gt": 2020}}}. */
record Condition(String field, String operator, Object operand) {
  // The server makes one SQLite statement of a clause. That may have 32,766 variables, of which
  // ids need some, and a depth of 1,000, to which each operand of $and or $or adds one.
  static final int MAX_VARIABLES = 24_000;
  private static final int VARIABLES_PER_TEST = 4;
  private static final int MAX_OPERANDS = 16;

  static Clause<Condition> test(String field, String operator, Object operand) {
    return Clause.of(new Condition(field, operator, operand));
  }

  /** Writes the member, unless it matches everything: any clause makes a search much slower. */
  static void write(Clause<Condition> where, JsonOut out) throws IOException {
    if (!where.isEverything()) {
      out.field("where", json(where));
    }
  }

  static Object json(Clause<Condition> where) {
    return where.fold(it -> Map.of(it.field, Map.of(it.operator, it.operand)), Condition::join);
  }

  /** Returns at most how many variables the server's statement has for it. */
  int variables() {
    return VARIABLES_PER_TEST + (operand instanceof List<?> list ? 2 * list.size() : 0);
  }

  private static Object join(Clause.Join join, List<Object> parts) {
    if (parts.size() > MAX_OPERANDS) {
      return join(
          join, Lists.split(parts, MAX_OPERANDS).stream().map(it -> join(join, it)).toList());
    }
    return parts.size() == 1
        ? parts.get(0)
        : Map.of(join == Clause.Join.AND ? "$and" : "$or", parts);
  }
}
