package dev.cistern.vector.opensearch.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonNull;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.StoredRecord;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tries one upsert against another client's mapping. The server judges each document by itself, and
 * maps a new field by the first value that it meets, so it would write some and refuse the rest.
 */
final class MappingCheck {
  private static final int LONGEST_TERM_BYTES = 32_766;
  private static final Set<String> SERVERS_FIELDS =
      Set.of(
          "_id",
          "_index",
          "_source",
          "_routing",
          "_version",
          "_seq_no",
          "_ignored",
          "_field_names");
  private static final Pattern BLANK_PART = Pattern.compile("(^|\\.)\\s*(\\.|$)");
  private static final Pattern LIKE_A_DATE = Pattern.compile("[+-]?\\d{4,}[-/T]\\d");
  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern(
              "uuuu[-MM[-dd['T'HH[:mm[:ss[.SSSSSSSSS][.SSSSSSSS][.SSSSSSS][.SSSSSS][.SSSSS][.SSSS]"
                  + "[.SSS][.SS][.S]]][XXX][XX][X]]]]",
              Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);
  // What the server itself makes of a string that is no date.
  private static final Map<String, ?> TEXT =
      Map.of(
          "type",
          "text",
          "fields",
          Map.of("keyword", Map.of("type", "keyword", "ignore_above", 256)));

  /** What the server would map a new field as. */
  private enum Guess {
    LONG,
    FLOAT,
    BOOLEAN,
    OBJECT,
    TEXT,
    DATE,
    TEXT_OR_DATE;

    /** Returns the type that holds both, which is how numbers and strings are each mapped. */
    Guess widest() {
      return this == LONG ? FLOAT : this == DATE || this == TEXT_OR_DATE ? TEXT : this;
    }
  }

  private final OpenSearchSchema schema;
  private final Map<String, Guess> guesses = new HashMap<>();
  private final Map<String, Map<String, ?>> toMap = new TreeMap<>();
  private String label = "";

  private MappingCheck(OpenSearchSchema schema) {
    this.schema = schema;
  }

  /** Refuses what the server would refuse or coerce, and returns the fields to map beforehand. */
  static Map<String, Map<String, ?>> fieldsToMap(
      OpenSearchSchema schema, List<StoredRecord> records) {
    MappingCheck check = new MappingCheck(schema);
    Optional<String> unstored = schema.fieldLeftOutOfSource();
    for (StoredRecord record : records) {
      check.label = record.label();
      Row old = record.old();
      if (old == null && schema.needsRouting()) {
        throw BackendException.unsupported(
            "record "
                + record.label()
                + " is new, and the index requires a routing value; write through an alias that has one");
      }
      if (old != null && unstored.isPresent()) {
        throw check.refusal(
            unstored.get(), "is left out of _source, so replacing the record would erase it");
      }
      check.fields("", record.fields(), old == null ? Map.of() : old.fields());
    }
    return check.toMap;
  }

  private void fields(String prefix, Map<?, ?> fields, Map<?, ?> old) {
    fields.forEach(
        (key, value) -> {
          String name = prefix + key;
          if (!value.equals(old.get(key))) { // the server has taken that one before
            value(name, value, old.get(key) instanceof Map<?, ?> map ? map : Map.of());
          }
        });
  }

  private void value(String name, Object value, Map<?, ?> old) {
    MappedField field = schema.closest(name);
    boolean mapped = field.name().equals(name);
    if (value instanceof JsonNull || field.get("enabled").equals("false")) {
      return;
    }
    if (SERVERS_FIELDS.contains(name) || BLANK_PART.matcher(name).find()) {
      throw refusal(name, "has a name that the server does not take");
    }
    if (field.type().equals("knn_vector")
        || (value instanceof List && schema.vector().name().startsWith(name + "."))) {
      throw refusal(name, "is the place of a vector");
    }
    if (value instanceof List<?> list) {
      list.forEach(element -> value(name, element, Map.of()));
      return;
    }
    if (mapped ? !holds(field, value) : !holds(field, Map.of())) {
      throw refusal(field.name(), "is mapped as " + field.type() + ", which cannot hold its value");
    }
    if (!field.hasProperties() || (!mapped && field.ignoresUnmapped())) {
      return;
    }
    if (!mapped) {
      if (field.dynamic().equals("strict")) {
        throw refusal(name, "is not in the mapping, which is strict");
      }
      guess(name, guessOf(value));
      for (int dot = name.lastIndexOf('.');
          dot > field.name().length();
          dot = name.lastIndexOf('.', dot - 1)) {
        guess(name.substring(0, dot), Guess.OBJECT);
      }
    }
    if (value instanceof Map<?, ?> map) {
      fields(name + ".", map, old);
    }
  }

  private void guess(String name, Guess guess) {
    Guess first = guesses.computeIfAbsent(name, unused -> guess);
    if (first.widest() != guess.widest()) {
      boolean object = first == Guess.OBJECT || guess == Guess.OBJECT;
      throw refusal(
          name,
          object ? "is both a value and an object" : "is new, and gets values of several types");
    }
    MappedField parent = schema.closest(name);
    if (Stream.of("dynamic_templates", "dynamic_date_formats").anyMatch(schema.root()::has)
        || parent.type().equals("nested")
        || parent.nestedIn() != null) { // then the mapping is not ours to choose
      if (first != guess) {
        throw refusal(name, "is new, and its values would be mapped in several ways; map it first");
      }
    } else if (first != guess || guess == Guess.TEXT_OR_DATE) {
      toMap.put(name, guess.widest() == Guess.TEXT ? TEXT : Map.of("type", "float"));
    }
  }

  private Guess guessOf(Object value) {
    if (value instanceof String text) {
      if (schema.root().get("date_detection").equals("false")
          || !LIKE_A_DATE.matcher(text).lookingAt()) {
        return Guess.TEXT;
      }
      return isDate(text) ? Guess.DATE : Guess.TEXT_OR_DATE;
    }
    if (value instanceof Number) {
      return value instanceof Long ? Guess.LONG : Guess.FLOAT;
    }
    return value instanceof Boolean ? Guess.BOOLEAN : Guess.OBJECT;
  }

  /** The server would index 1.5 as 1, or 5 as "5", and its other clients would filter on that. */
  private static boolean holds(MappedField field, Object value) {
    double number = value instanceof Number it ? it.doubleValue() : Double.NaN;
    Double limit = MappedField.INTEGERS.get(field.type());
    if (limit != null) {
      return (value instanceof Long && field.type().equals("long"))
          || (number == Math.rint(number) && number >= -limit && number < limit);
    }
    return switch (field.type()) {
      case "object", "nested", "flat_object" -> value instanceof Map;
      case "half_float", "float", "double" ->
          Math.abs(number) < MappedField.FRACTIONS.getOrDefault(field.type(), 0.0);
      case "scaled_float", "unsigned_long" -> value instanceof Number;
      case "boolean" -> value instanceof Boolean;
      case "text", "match_only_text", "wildcard", "constant_keyword", "ip" ->
          value instanceof String;
      case "keyword" ->
          value instanceof String text
              && (field.has("ignore_above") || text.getBytes(UTF_8).length <= LONGEST_TERM_BYTES);
      case "date", "date_nanos" ->
          value instanceof Long
              || (value instanceof String text
                  && (field.has("format") || text.matches("\\d{1,18}") || isDate(text)));
      default -> true;
    };
  }

  private static boolean isDate(String text) {
    try {
      DATE.parse(text);
      return true;
    } catch (DateTimeParseException e) {
      return false;
    }
  }

  private BackendException refusal(String field, String why) {
    return BackendException.unsupported("record " + label + ": field \"" + field + "\" " + why);
  }
}
