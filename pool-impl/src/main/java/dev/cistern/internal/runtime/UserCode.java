package dev.cistern.internal.runtime;

import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Where a pool runs its users' code: background hooks, and the callbacks of futures. A task may be
 * handed over more than once after an error, so each must be safe to repeat.
 */
public final class UserCode {
  private final Background background;
  private final Executor hooks;
  private final Executor callbacks;
  private final @Nullable StaticInitialiser initialiser = StaticInitialiser.current();

  /** Called by the thread that opens the pool. */
  public UserCode(
      Background background, Optional<Executor> hookExecutor, Optional<Executor> callbackExecutor) {
    this.background = background;
    this.hooks = guard(hookExecutor, background);
    this.callbacks = guard(callbackExecutor, new CallbackQueue(background));
  }

  private Executor guard(Optional<Executor> chosen, Executor own) {
    return chosen.isEmpty() ? own : new GuardedExecutor(chosen.get(), own, background);
  }

  public void runHook(Runnable hook) {
    run(hook, hooks);
  }

  public void runCallback(Runnable callback) {
    run(callback, callbacks);
  }

  private void run(Runnable task, Executor executor) {
    if (initialiser != null && initialiser.isBlocking()) {
      initialiser.holdBack(task, executor, background);
    } else {
      executor.execute(task);
    }
  }

  /** Returns whether a thread that has run a hook may go on to run callbacks. */
  public boolean sharesThreads() {
    return !(hooks instanceof GuardedExecutor) && !(callbacks instanceof GuardedExecutor);
  }

  /** Says that a shutdown is waiting for the hooks. */
  public void hurry() {
    if (hooks instanceof GuardedExecutor guarded) {
      guarded.hurry();
    }
  }

  /** Returns whether this thread must run the tasks that it waits for, as no other can. */
  boolean needsHelp() {
    return initialiser != null && initialiser.isCurrentThread();
  }

  /** Called before waiting for the pool. Returns true if it ran a task instead. */
  public boolean help() {
    return initialiser != null && initialiser.isCurrentThread() && initialiser.runOne();
  }
}
