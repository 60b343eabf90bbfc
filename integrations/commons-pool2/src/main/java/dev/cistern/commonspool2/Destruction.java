package dev.cistern.commonspool2;

import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The one call of an object's destroy hook. The pool asks for it in the background, but a holder
 * who invalidates the object gets in first. The pool then waits, which keeps the object's place
 * under {@code maxTotal} taken until the hook has returned.
 */
final class Destruction {
  interface Hook {
    void run() throws Exception;
  }

  private final Hook hook;
  private final ReentrantLock lock = new ReentrantLock();
  private boolean begun;
  private @Nullable Throwable holdersFailure;

  Destruction(Hook hook) {
    this.hook = hook;
  }

  /** For the pool. Returns once the object has been destroyed, by whichever thread. */
  void run() throws Exception {
    if (lock.isHeldByCurrentThread()) {
      runForHolder(); // The pool's hook executor runs tasks on the calling thread.
      return;
    }
    lock.lock();
    try {
      runOnce();
    } finally {
      lock.unlock();
    }
  }

  /**
   * For the holder. Destroys the object unless {@code endLoan} throws; returns the hook's failure.
   */
  Optional<Throwable> runAfter(Runnable endLoan) {
    if (!lock.tryLock()) {
      endLoan.run(); // Another thread is at it, and the pool knows whose loan it was.
      return Optional.empty();
    }
    try {
      endLoan.run();
      runForHolder();
      return Optional.ofNullable(holdersFailure);
    } finally {
      lock.unlock();
    }
  }

  private void runForHolder() {
    try {
      runOnce();
    } catch (Exception | Error failure) {
      holdersFailure = failure;
    }
  }

  private void runOnce() throws Exception {
    if (!begun) {
      begun = true;
      hook.run();
    }
  }
}
