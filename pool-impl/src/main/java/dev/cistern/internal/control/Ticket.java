package dev.cistern.internal.control;

import dev.cistern.internal.lending.Waiter;
import dev.cistern.internal.runtime.Chain;
import dev.cistern.internal.runtime.Timers;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The coordinator's side of a {@link Waiter}. */
final class Ticket<T> extends Chain.Link<Ticket<T>> {
  final Waiter<T> waiter;
  final Tenant<T> tenant;
  final Timers.Timer deadline;

  /** The object that the waiter was granted, if any. */
  @Nullable Place<T> granted;

  /** Whether it had to stay in the queue, which counts as a wait. */
  boolean waited;

  /** Whether the borrower is running, so that an object given to it now will be used at once. */
  boolean awake = true;

  Ticket(Waiter<T> waiter, Tenant<T> tenant, Consumer<Ticket<T>> onDeadline) {
    this.waiter = waiter;
    this.tenant = tenant;
    this.deadline = new Timers.Timer(() -> onDeadline.accept(this));
  }

  @SuppressWarnings("unchecked") // Only a ticket for the same waiter is ever put there.
  static <T> @Nullable Ticket<T> of(Waiter<T> waiter) {
    return (Ticket<T>) waiter.ticket;
  }

  boolean isQueued() {
    return tenant.queue.contains(this);
  }
}
