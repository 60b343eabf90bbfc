package dev.cistern.internal.runtime;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs commands one at a time, in order, without making any thread wait.
 *
 * <p>Running commands is a role, not a thread. A thread posts a command and takes the role if it is
 * free; otherwise it leaves the command to the thread that has the role. It runs only a few, and
 * then sends for a worker. Waking other threads is put off until the role has been given up, since
 * a woken thread may take the processor from the one that woke it.
 *
 * <p>A command can die at any point, because its thread is out of stack or the heap is full. The
 * role is given up all the same, with a {@link Mishap}. Nothing more runs until a thread with time
 * has had the owner repair its state. Then the command is run again, so every command must be safe
 * to repeat.
 */
public final class CommandRunner {
  /** Whose state the commands work on. Both methods are called in the role. */
  public interface Owner {
    void afterCommand();

    void repair(Throwable cause);
  }

  /** Who is taking the role. Only a borrower or returner is spared chores and repairs. */
  private enum Caller {
    BORROWER(2),
    MANAGER(8),
    WORKER(Integer.MAX_VALUE);

    private final int mostTurns;

    Caller(int mostTurns) {
      this.mostTurns = mostTurns;
    }
  }

  /** A command that may take long, so that no borrower or returner should be made to run it. */
  private record Chore(Runnable work) implements Runnable {
    @Override
    public void run() {
      work.run();
    }
  }

  private static final int COMMANDS_PER_TURN = 16;
  private static final long LOOK_MILLIS = 100;

  /** A command that fails this often for another reason than a lack of memory is dropped. */
  private static final int MOST_ATTEMPTS = 3;

  private static final VarHandle HOLDER =
      Fields.handle(MethodHandles.lookup(), "holder", Thread.class);

  private final Owner owner;
  private final Clock clock;
  private final Mishap mishap;
  private final Executor background;
  private final Queue<Runnable> inbox = new ConcurrentLinkedQueue<>();
  private final Outbox outbox = new Outbox();
  private volatile @Nullable Thread holder;
  private volatile boolean workerComing;

  // The role's own.
  private @Nullable Runnable current;
  private int failedAttempts;
  private long now;
  private boolean nowIsFresh;

  public CommandRunner(Owner owner, Clock clock, Mishap mishap, Executor background) {
    this.owner = owner;
    this.clock = clock;
    this.mishap = mishap;
    this.background = background;
  }

  /** Posts a quick command. If this returns normally, the command will be run. */
  public void post(Runnable command) {
    submit(command, Caller.BORROWER);
  }

  /** Posts a long command from a worker, and runs all that there is to run, repairs included. */
  public void postFromWorker(Runnable chore) {
    inbox.add(new Chore(chore));
    takeTurns(Caller.WORKER);
  }

  /** Runs a long command and waits for its result, or for the exception that it throws. */
  public <R> R call(Supplier<R> query) {
    CompletableFuture<R> answer = new CompletableFuture<>();
    submit(
        new Chore(
            () -> {
              try {
                R result = query.get();
                afterwards(() -> answer.complete(result));
              } catch (VirtualMachineError e) {
                throw e;
              } catch (RuntimeException | Error e) {
                afterwards(() -> answer.completeExceptionally(e));
              }
            }),
        Caller.MANAGER);
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return answer.get(LOOK_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (TimeoutException e) {
          takeTurns(Caller.MANAGER); // The timer thread looks after open pools only.
        } catch (ExecutionException e) {
          throw e.getCause() instanceof RuntimeException refusal
              ? refusal
              : new IllegalStateException(e.getCause());
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Returns whether every command that has been posted has been run. */
  public boolean isIdle() {
    return inbox.isEmpty() && holder == null && mishap.error == null;
  }

  public boolean hasRole() {
    return holder == Thread.currentThread();
  }

  /** Returns the time, which is read at most once in a command and never goes back. */
  public long now() {
    assert hasRole();
    if (!nowIsFresh) {
      assumeTime(clock.now());
    }
    return now;
  }

  /** Saves this command a clock read, since its sender has just made one. */
  public void assumeTime(long time) {
    now = Math.max(now, time);
    nowIsFresh = true;
  }

  /** Does something quick, and safe to repeat, once the role has been given up. */
  public void afterwards(Runnable step) {
    assert hasRole();
    outbox.add(step);
  }

  private void submit(Runnable command, Caller caller) {
    if (!inbox.isEmpty() || !takeTurn(command, caller)) {
      inbox.add(command);
    }
    try {
      takeTurns(caller);
    } catch (Throwable e) {
      mishap.error = e;
    }
  }

  /**
   * No command is overlooked: a sender adds to the inbox and then looks at the role, while a holder
   * gives up the role and then looks at the inbox.
   */
  private void takeTurns(Caller caller) {
    int failures = 0;
    for (int turn = 0; holder == null && (mishap.error != null || !inbox.isEmpty()); turn++) {
      if (mishap.error != null && ++failures > MOST_ATTEMPTS) {
        return; // The heap may still be full. The timer thread has it tried again.
      }
      if (turn == caller.mostTurns) {
        sendForWorker();
        return;
      }
      takeTurn(null, caller);
    }
  }

  private void sendForWorker() {
    if (!workerComing) {
      workerComing = true;
      try {
        background.execute(
            () -> {
              workerComing = false;
              takeTurns(Caller.WORKER);
            });
      } catch (Throwable e) {
        workerComing = false;
        throw e;
      }
    }
  }

  /** Runs some commands if the role is free. Returns false if it did not accept the given one. */
  private boolean takeTurn(@Nullable Runnable first, Caller caller) {
    if (holder != null || !HOLDER.compareAndSet(this, (Thread) null, Thread.currentThread())) {
      return false;
    }
    long steps = 0;
    try {
      if (mishap.error != null && (first != null || caller == Caller.BORROWER)) {
        return false;
      }
      if (first != null) {
        current = first;
      }
      runCommands(caller);
      steps = outbox.added();
    } catch (Throwable e) {
      mishap.error = e;
    } finally {
      holder = null;
    }
    try {
      outbox.runUpTo(steps);
    } catch (Throwable e) {
      mishap.error = e;
    }
    return true;
  }

  private void runCommands(Caller caller) {
    Throwable error = caller == Caller.BORROWER ? null : mishap.error;
    if (error != null) {
      mishap.error = null;
      if (!(error instanceof VirtualMachineError) && ++failedAttempts >= MOST_ATTEMPTS) {
        current = null;
      }
      nowIsFresh = false;
      owner.repair(error);
    }
    for (int i = 0; i < COMMANDS_PER_TURN; i++) {
      Runnable command = current != null ? current : inbox.peek();
      if (command == null || (command instanceof Chore && caller == Caller.BORROWER)) {
        return;
      }
      if (current == null) {
        current = command;
        inbox.remove();
      }
      nowIsFresh = false;
      command.run();
      current = null;
      failedAttempts = 0;
      owner.afterCommand();
    }
  }
}
