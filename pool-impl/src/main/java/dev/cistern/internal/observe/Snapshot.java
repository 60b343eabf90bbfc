package dev.cistern.internal.observe;

import dev.cistern.pool.DestroyReason;
import dev.cistern.pool.PoolStats;
import java.time.Duration;

/** Statistics as they were at one moment. */
record Snapshot(Occupancy occupancy, Counters borrowing, Counters objects, double offered)
    implements PoolStats {
  @Override
  public int maxTotal() {
    return occupancy.maxTotal();
  }

  @Override
  public int active() {
    return occupancy.active();
  }

  @Override
  public int idle() {
    return occupancy.idle();
  }

  @Override
  public int total() {
    return occupancy.total();
  }

  @Override
  public int waiting() {
    return occupancy.waiting();
  }

  @Override
  public long loans() {
    return borrowing.get(Counters.Kind.LOANS);
  }

  @Override
  public long waits() {
    return borrowing.get(Counters.Kind.WAITS);
  }

  @Override
  public Duration waitTime() {
    return Duration.ofNanos(borrowing.get(Counters.Kind.WAIT_NANOS));
  }

  @Override
  public long created() {
    return objects.get(Counters.Kind.CREATED);
  }

  @Override
  public Duration creationTime() {
    return Duration.ofNanos(objects.get(Counters.Kind.CREATION_NANOS));
  }

  @Override
  public long creationFailures() {
    return objects.get(Counters.Kind.CREATION_FAILURES);
  }

  @Override
  public long destroyed() {
    return objects.destroyed();
  }

  @Override
  public long destroyed(DestroyReason reason) {
    return objects.destroyed(reason);
  }

  @Override
  public long validationFailures() {
    return objects.get(Counters.Kind.VALIDATION_FAILURES);
  }

  @Override
  public long timeouts() {
    return borrowing.get(Counters.Kind.TIMEOUTS);
  }

  @Override
  public long rejections() {
    return borrowing.get(Counters.Kind.REJECTIONS);
  }

  @Override
  public long leaks() {
    return borrowing.get(Counters.Kind.LEAKS);
  }

  @Override
  public int suggestedSize() {
    return (int) Math.max(1, Math.ceil(Load.withHeadroom(offered)));
  }

  @Override
  public String toString() {
    return occupancy.toString();
  }
}
