package dev.cistern.internal.runtime;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Steps that one thread at a time adds, and that are then run at least once. A step is struck off
 * only after it has run, so if its thread dies or stalls, the next one to come runs it again.
 */
final class Outbox {
  private static final class Node {
    final long number;
    @Nullable Runnable step;
    @Nullable Node next;

    Node(long number, @Nullable Runnable step) {
      this.number = number;
      this.step = step;
    }
  }

  private Node last = new Node(0, null);
  private final AtomicReference<Node> lastRun = new AtomicReference<>(last);

  void add(Runnable step) {
    Node node = new Node(last.number + 1, step);
    last.next = node;
    last = node;
  }

  /** Returns how many steps have been added. Only the thread that may add can ask. */
  long added() {
    return last.number;
  }

  /** Runs what is left of the first steps. The caller has that count from {@link #added}. */
  void runUpTo(long count) {
    while (true) {
      Node done = requireNonNull(lastRun.get());
      if (done.number >= count) {
        return;
      }
      Node node = requireNonNull(done.next);
      Runnable step = node.step;
      if (step != null) {
        step.run();
        node.step = null;
      }
      lastRun.compareAndSet(done, node);
    }
  }
}
