package dev.cistern;

import dev.cistern.pool.Lease;
import java.util.List;

/** A lease that marks its object as held, so that a second holder or a stray hook is noticed. */
final class WatchedLease implements Lease<Thing> {
  private final Lease<Thing> lease;
  private final Thing thing;

  WatchedLease(Lease<Thing> lease, List<String> violations) {
    this.lease = lease;
    this.thing = lease.get();
    Object user = thing.user.compareAndExchange(null, this);
    if (user != null || thing.destroyed) {
      violations.add(
          thing + " was lent while " + (thing.destroyed ? "destroyed" : "in use by " + user));
    }
  }

  @Override
  public Thing get() {
    return lease.get();
  }

  @Override
  public boolean isOpen() {
    return lease.isOpen();
  }

  @Override
  public void invalidate() {
    thing.user.compareAndSet(this, null);
    lease.invalidate();
  }

  @Override
  public void close() {
    thing.user.compareAndSet(this, null);
    lease.close();
  }
}
