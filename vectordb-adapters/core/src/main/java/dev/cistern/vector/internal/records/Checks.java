package dev.cistern.vector.internal.records;

import dev.cistern.vector.Capabilities;
import dev.cistern.vector.Capability;
import dev.cistern.vector.Filter;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Traits;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Refuses the fields and comparisons that a collection could not keep or answer, by name. */
record Checks(Capabilities capabilities, Traits traits, Layout layout) {
  private static final Instant EARLIEST = Instant.parse("0000-01-01T00:00:00Z");
  private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59.999999999Z");

  /** Checks the parts of a record that are not just as they are in the one that it replaces. */
  void record(VectorRecord record, String storedId, @Nullable VectorRecord old) {
    Map<String, Object> changed = record.metadata();
    if (old != null) {
      changed = new LinkedHashMap<>(changed);
      old.metadata().forEach(changed::remove);
    }
    for (Map.Entry<String, Object> field : changed.entrySet()) {
      name(field.getKey());
      if (layout.within() != null && field.getKey().startsWith(layout.within() + ".")) {
        throw BackendException.invalid(misleading(field.getKey()));
      }
      value(field.getKey(), field.getValue(), false);
    }
    boolean sameText = old != null && old.text().equals(record.text());
    for (Rule rule : layout.rules()) {
      Optional<String> breach =
          rule.breach(storedId, changed, sameText ? "unchanged" : record.text().orElse(null));
      if (breach.isPresent()) {
        throw unreadable(breach.get());
      }
    }
  }

  void comparison(Comparison comparison) {
    String field = comparison.field().name();
    name(field);
    for (Object value : comparison.values()) {
      if (Decimals.isWideLong(value)) {
        value(field, value, false);
      }
    }
    if (comparison.operator() != Filter.Operator.EQ) {
      if (comparison.value() instanceof String) {
        need(Capability.STRING_RANGES, field, "a range of strings, which the backend lacks");
      }
      if (comparison.negated()) {
        need(Capability.NEGATED_RANGES, field, "a negated range, which the backend lacks");
      }
    }
    if (comparison.value() instanceof Instant instant) {
      instant(field, instant, false);
    }
  }

  BackendException unreadable(String what) {
    return BackendException.unsupported(
        "the collection looks like one of "
            + layout.framework().label()
            + ", which could not read "
            + what
            + "; if it is not, open it with FieldNames.of(Framework.NONE) or its own framework");
  }

  /** Says what to write in place of a stored field's name. */
  String misleading(String name) {
    String within = layout.within();
    return "field "
        + Values.quote(name)
        + (within != null && name.startsWith(within + ".")
            ? " is named by its place on the server; write "
                + Values.quote(name.substring(within.length() + 1))
            : " is not metadata in this collection, but a part of its layout");
  }

  private void name(String name) {
    if (name.isEmpty()) {
      throw BackendException.invalid("a field's name must not be empty");
    }
    if (Reserved.isReserved(name)) {
      throw BackendException.invalid(
          "field " + Values.quote(name) + " is reserved, as are all that start " + Reserved.PREFIX);
    }
    if (layout.forbids(name)) {
      String hint =
          layout.isShared()
              ? ", as in "
                  + layout.framework().label()
                  + "; FieldNames.of(Framework.NONE) makes it metadata"
              : "";
      throw BackendException.invalid(
          name.equals(layout.text())
              ? "field " + Values.quote(name) + " holds the record's text" + hint
              : misleading(name) + hint);
    }
  }

  private void value(String field, Object value, boolean inList) {
    if (Decimals.isWideLong(value)) {
      need(Capability.FULL_RANGE_LONGS, field, "a long beyond 2^53, which the backend would round");
    } else if (value instanceof Instant instant) {
      instant(field, instant, inList);
    } else if (value instanceof Map<?, ?> map) {
      need(Capability.NESTED_METADATA, field, "a nested map, which the backend cannot keep");
      map.forEach((key, inner) -> value(field + "." + key, inner, inList));
    } else if (value instanceof List<?> list) {
      list(field, list);
    }
  }

  private void list(String field, List<?> list) {
    if (list.isEmpty()) {
      need(Capability.EMPTY_LISTS, field, "an empty list, which the backend would drop");
      return;
    }
    Object first = list.get(0);
    if (first instanceof List
        || first instanceof Map
        || !list.stream().allMatch(first.getClass()::isInstance)) {
      need(
          Capability.MIXED_LISTS,
          field,
          "a list of lists, of maps or of several types, which the backend cannot keep");
    } else if (first instanceof Number || first instanceof Boolean) {
      need(
          Capability.NUMBER_AND_BOOLEAN_LISTS,
          field,
          "a list of numbers or booleans, which the backend cannot keep");
    }
    list.forEach(element -> value(field, element, true));
  }

  private void instant(String field, Instant instant, boolean inList) {
    need(Capability.INSTANTS, field, "an instant, which the backend cannot keep");
    boolean asItself = traits.keepsInstants() && layout.envelope() == null;
    String problem = null;
    if (instant.isBefore(EARLIEST) || instant.isAfter(LATEST)) {
      problem = "an instant outside the years 0 to 9999";
    } else if (inList && !asItself) {
      problem = "an instant inside a list, which the backend cannot keep";
    } else if (layout.isShared() && !asItself) {
      problem =
          "an instant, which "
              + layout.framework().label()
              + " has no form for; use a string or a number";
    }
    if (problem != null) {
      throw BackendException.unsupported(field, "has " + problem);
    }
  }

  private void need(Capability capability, String field, String what) {
    if (!capabilities.supports(capability)) {
      throw BackendException.unsupported(field, "has " + what);
    }
  }
}
