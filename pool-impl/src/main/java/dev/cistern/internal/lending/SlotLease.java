package dev.cistern.internal.lending;

import dev.cistern.pool.Lease;

/** A lease. It has no state of its own, so the compiler can remove one that does not escape. */
final class SlotLease<T> implements Lease<T> {
  final Slot<T> slot;
  final long loan;

  SlotLease(Slot<T> slot, long loan) {
    this.slot = slot;
    this.loan = loan;
  }

  @Override
  public T get() {
    return slot.objectOf(loan);
  }

  @Override
  public boolean isOpen() {
    return slot.isRunning(loan);
  }

  @Override
  public void invalidate() {
    slot.invalidate(loan);
  }

  @Override
  public void close() {
    end(); // See FastPath for why this does nothing else.
  }

  private void end() {
    slot.giveBack(loan);
  }
}
