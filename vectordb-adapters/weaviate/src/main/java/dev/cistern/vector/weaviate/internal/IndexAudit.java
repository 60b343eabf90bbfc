package dev.cistern.vector.weaviate.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Clause;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Finds out whether the index can decide a comparison in a class that this library made. Its own
 * strings and instants are stored so that it can, but another client may have written "acme ",
 * which the index takes for "acme", or 9999-12-31, which it takes for a day in 1816. The server
 * reads the objects for this, and sends back only a few values.
 */
record IndexAudit(ObjectReader reader, Map<Object, Boolean> verdicts) {
  /** Lists bring their other elements along. With more than these, the audit gives up. */
  private static final int MOST_OTHER_STRINGS = 1000;

  // AggregateRequest, its Aggregation and that one's Text
  private static final int AGGREGATIONS = 21;
  private static final int PROPERTY = 1;
  private static final int TEXT = 4;
  private static final int WITH_OCCURRENCES = 3;
  private static final int MOST_OCCURRENCES = 4;

  // From AggregateReply: single_result, aggregations, aggregations, text, top_occurences, items,
  // value
  private static final List<Integer> TO_THE_STRINGS = List.of(2, 2, 1, TEXT, 3, 1, 1);

  /** Takes the clause that the index would be asked, which compares with so many values. */
  boolean passesStrings(Property property, Clause<Condition> test, int values) {
    return verdicts.computeIfAbsent(
        test, unused -> noStringIsTrimmed(property, test, values + MOST_OTHER_STRINGS));
  }

  /** Takes a clause of the objects that matter, all of which have the property. */
  boolean passesDates(Property property, Clause<Condition> among) {
    return verdicts.computeIfAbsent(among, unused -> allDatesAreIndexed(property, among));
  }

  /** Returns the clause of all objects that have a date in a property. */
  static Clause<Condition> dated(Property property) {
    String epoch = Instant.EPOCH.toString();
    return Condition.of(property, Condition.Operator.LT, epoch, false)
        .or(Condition.of(property, Condition.Operator.GTE, epoch, false));
  }

  private boolean noStringIsTrimmed(Property property, Clause<Condition> test, int most) {
    Consumer<ProtoOut> strings =
        out ->
            out.string(PROPERTY, property.name())
                .message(
                    TEXT,
                    text -> text.bool(WITH_OCCURRENCES, true).integer(MOST_OCCURRENCES, most));
    ProtoIn.Value<List<String>> reply = in -> in.along(TO_THE_STRINGS, ProtoIn::string);
    return BackendException.emptyIf(
            e -> e.kind() == Kind.TOO_LARGE,
            () ->
                reader.call(
                    Rpc.AGGREGATE,
                    test,
                    out -> out.message(AGGREGATIONS, strings),
                    reply,
                    List.of()))
        .filter(
            found ->
                found.size() < most
                    && found.stream()
                        .allMatch(it -> property.isFenced(it) || !Property.needsFence(it)))
        .isPresent();
  }

  /** The server sorts lists by their first elements, which leaves the others unseen. */
  private boolean allDatesAreIndexed(Property property, Clause<Condition> among) {
    return !property.isList()
        && Stream.of(true, false)
            .flatMap(least -> reader.extreme(among, property, least).stream())
            .allMatch(
                row ->
                    row.fields().get(PropertySet.key(property.name())) instanceof Instant it
                        && Property.isIndexed(it));
  }
}
