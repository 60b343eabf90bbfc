package dev.cistern.internal.runtime;

import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Where a pool runs its users' code: background hooks, and the callbacks of futures. A task may be
 * handed over more than once after an error, so each must be safe to repeat.
 */
public final class UserCode {
  private final Executor hooks;
  private final Executor callbacks;
  private final @Nullable StaticInitialiser initialiser;

  /** Called by the thread that opens the pool. */
  public UserCode(
      Background background,
      Class<?> factory,
      Optional<Executor> hookExecutor,
      Optional<Executor> callbackExecutor) {
    this.initialiser = StaticInitialiser.around(factory, background);
    this.hooks = guard(hookExecutor, background, background);
    this.callbacks = guard(callbackExecutor, new CallbackQueue(background), background);
  }

  private static Executor guard(Optional<Executor> chosen, Executor own, Background background) {
    return chosen.isEmpty() ? own : new GuardedExecutor(chosen.get(), own, background);
  }

  public void runHook(Runnable hook) {
    run(hook, hooks);
  }

  public void runCallback(Runnable callback) {
    run(callback, callbacks);
  }

  private void run(Runnable task, Executor executor) {
    if (initialiser != null && initialiser.isRunning()) {
      initialiser.holdBack(task, executor);
    } else {
      executor.execute(task);
    }
  }

  /** Returns whether a thread that has run a hook may go on to run callbacks. */
  public boolean sharesThreads() {
    return !(hooks instanceof GuardedExecutor) && !(callbacks instanceof GuardedExecutor);
  }

  /** Says that a shutdown can wait for the hooks only so long. */
  public void hurry(long nanos) {
    if (hooks instanceof GuardedExecutor guarded) {
      guarded.takeOverAfter(nanos);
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
