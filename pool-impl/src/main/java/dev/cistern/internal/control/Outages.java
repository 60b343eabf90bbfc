package dev.cistern.internal.control;

import static java.util.Objects.requireNonNull;

import dev.cistern.internal.observe.Events;
import dev.cistern.internal.observe.Refusals;
import dev.cistern.internal.runtime.CommandRunner;
import dev.cistern.pool.Outage;
import dev.cistern.pool.PoolException;
import java.util.function.Supplier;

/**
 * Decides what follows when a make fails: a back-off, and for some waiters the end of their wait.
 */
record Outages<T>(
    CommandRunner runner,
    Inventory<T> inventory,
    Worklist<T> worklist,
    Queues<T> queues,
    WarmUps<T> warmUps,
    Events events,
    Outage policy) {

  /** Takes whether the object was made, and then failed the hooks of its first loan. */
  void makeFailed(Source<T> source, Throwable cause, boolean inUse) {
    if (inventory.closing) {
      return;
    }
    boolean first = source.backOff.currentFailure() == null;
    events.creationFailed(source.subject, cause, first);
    source.backOff.fail(cause, inUse, runner.now());
    Supplier<PoolException> failure = Refusals.cannotMake(source.subject, cause);
    warmUps.fail(source, failure);
    worklist.sweepSoon(source);
    if (policy == Outage.FAIL || (policy == Outage.FAIL_IF_EMPTY && source.live == 0)) {
      // A server that is at its limit refuses quickly, while the makes that it accepted go on.
      boolean all =
          !first
              && source.promisedJobs.stream()
                  .noneMatch(job -> job.kind == Job.Kind.MAKE && !job.isRetry);
      boolean more = true;
      while (more && !source.claimants.isEmpty()) {
        queues.refuse(requireNonNull(source.claimants.first().queue.first()), failure);
        more = all;
      }
    }
  }
}
