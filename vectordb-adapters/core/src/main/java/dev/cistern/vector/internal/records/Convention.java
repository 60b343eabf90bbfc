package dev.cistern.vector.internal.records;

import dev.cistern.vector.Framework;
import dev.cistern.vector.internal.values.Matching;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Traits;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One row of {@link Conventions}: how one framework stores records on one backend, and how to tell.
 *
 * @param recordMarks top-level fields, or paths, that one of its records shows it by
 * @param schemaMarks sets of {@linkplain Traits#schemaMarks marks}, any of which shows it
 * @param common whether anybody might use its marks, so that only a whole sample can show it
 * @param needs the schema's marks without which such a sample does not count
 */
record Convention(
    String backend,
    Framework framework,
    Layout layout,
    List<String> recordMarks,
    List<Set<String>> schemaMarks,
    boolean common,
    Set<String> needs) {
  static Convention of(String backend, Framework framework, Layout layout) {
    return new Convention(
        backend, framework, layout.of(framework), List.of(), List.of(), false, Set.of());
  }

  Convention byRecord(String... fields) {
    return new Convention(backend, framework, layout, List.of(fields), schemaMarks, common, needs);
  }

  /** For marks that only count when every sampled record has them and nothing else fits. */
  Convention byEveryRecord(String... fields) {
    return new Convention(backend, framework, layout, List.of(fields), schemaMarks, true, needs);
  }

  Convention bySchema(String... marks) {
    List<Set<String>> all = Stream.concat(schemaMarks.stream(), Stream.of(Set.of(marks))).toList();
    return new Convention(backend, framework, layout, recordMarks, all, common, needs);
  }

  Convention onlyWith(String... marks) {
    return new Convention(
        backend, framework, layout, recordMarks, schemaMarks, common, Set.of(marks));
  }

  boolean marks(Row row) {
    return (common || !recordMarks.isEmpty()) && marks(row.fields());
  }

  boolean marks(Map<String, Object> fields) {
    for (String mark : recordMarks) {
      if (!Matching.anyValue(fields, mark, it -> true)) {
        return false;
      }
    }
    return true;
  }

  boolean marks(Set<String> schema) {
    return schemaMarks.stream().anyMatch(schema::containsAll);
  }
}
