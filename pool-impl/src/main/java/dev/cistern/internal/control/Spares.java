package dev.cistern.internal.control;

import dev.cistern.internal.runtime.Chain;
import java.util.concurrent.CompletableFuture;

/** The objects that a source should make although no borrower is waiting for them. */
final class Spares {
  static final class WarmUp extends Chain.Link<WarmUp> {
    final int objects;
    final CompletableFuture<Void> done;

    WarmUp(int objects, CompletableFuture<Void> done) {
      this.objects = objects;
      this.done = done;
    }
  }

  final Chain<WarmUp> warmUps = new Chain<>();

  /** Zero once it has been reached. */
  int initialSize;

  /** How many more to start, as housekeeping last counted. */
  int extra;

  Spares(int initialSize) {
    this.initialSize = initialSize;
  }

  boolean wantsMore(int liveOrComing, int minIdle) {
    return extra > 0
        || liveOrComing < Math.max(minIdle, initialSize)
        || (isAwaited() && liveOrComing < warmUpTarget());
  }

  /** Returns how many objects the largest unfinished warm-up is for. */
  int warmUpTarget() {
    int target = 0;
    for (WarmUp warmUp : warmUps) {
      target = warmUp.done.isDone() ? target : Math.max(target, warmUp.objects);
    }
    return target;
  }

  /** Returns whether somebody is waiting for a warm-up. */
  boolean isAwaited() {
    return warmUps.size() > 0;
  }
}
