package dev.cistern.vector.internal.calls;

import dev.cistern.vector.internal.http.Deadline;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Session;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/** What one store has learnt about a collection's other users, for all its handles of it. */
final class Sharing {
  private static final Duration TURN_CHECK = Duration.ofMillis(50);

  private final Set<Object> beingReplaced = new HashSet<>();

  // Most collections use no namespaces, and a filter makes a search slower. So the default
  // namespace searches without its filter until a row of another turns up, and then repeats that
  // search with it: where no such row is among the closest, the filter would change nothing.
  volatile boolean sawOtherNamespace;

  // A record was read that has more to it than users see. From then on upserts read what they
  // replace, which a collection that only this library writes to never has to pay for.
  volatile boolean sawPartialRecord;

  /** Notes a row of a sample or a search, which may have parts that an upsert would erase. */
  void note(Row row) {
    if (row.extras() != null) {
      sawPartialRecord = true;
    }
  }

  /**
   * Runs an upsert that reads before it writes, once no other is doing so for any of the same
   * records. Each would otherwise build on a record that the other is about to replace.
   */
  <T> T inTurn(Session session, Set<?> records, Supplier<T> upsert) {
    take(session, records);
    try {
      return upsert.get();
    } finally {
      release(records);
    }
  }

  private synchronized void take(Session session, Set<?> records) {
    while (!Collections.disjoint(beingReplaced, records)) {
      session.pause(Duration.ZERO, "another upsert of the same ids"); // fails at the deadline
      try {
        wait(TURN_CHECK.toMillis());
      } catch (InterruptedException e) {
        throw Deadline.interrupted();
      }
    }
    beingReplaced.addAll(records);
  }

  private synchronized void release(Set<?> records) {
    records.forEach(beingReplaced::remove);
    notifyAll();
  }
}
