package dev.cistern.internal.control;

import dev.cistern.internal.observe.Refusals;
import dev.cistern.internal.runtime.CommandRunner;
import dev.cistern.internal.runtime.UserCode;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Keeps the promise of each warm-up: it completes, or fails with a reason. */
record WarmUps<T>(
    CommandRunner runner, Inventory<T> inventory, Worklist<T> worklist, UserCode userCode) {

  void start(Source<T> source, int objects, CompletableFuture<Void> done) {
    source.spares.warmUps.add(new Spares.WarmUp(objects, done));
    inventory.warming.add(source);
    worklist.review(source);
    inventory.neededByWarmUps += source.total.commonPartOf(objects);
    if (inventory.closing) {
      fail(source, Refusals.closed(source.subject));
    } else if (inventory.neededByWarmUps > inventory.total.commonPart()) {
      refuseThoseThatCannotFit();
    }
  }

  /** Keys whose warm-ups do not fit together would each hold a part and wait for ever. */
  void refuseThoseThatCannotFit() {
    inventory.neededByWarmUps = 0;
    for (Source<T> source : List.copyOf(inventory.warming)) {
      int own = source.total.commonPartOf(source.spares.warmUpTarget());
      if (inventory.neededByWarmUps + own <= inventory.total.commonPart()) {
        inventory.neededByWarmUps += own;
      } else {
        String why = ": this warm-up and those of other keys do not fit under maxTotal together";
        fail(source, () -> new IllegalArgumentException(source.subject.describe() + why));
      }
    }
  }

  /** Completes the warm-ups that have their objects, or all that a smaller cap now allows. */
  void completeThoseThatAreDone(Source<T> source) {
    if (source.spares.initialSize > 0 && hasObjects(source, source.spares.initialSize)) {
      source.spares.initialSize = 0;
    }
    if (source.spares.isAwaited()) {
      end(
          source,
          warmUp -> hasObjects(source, warmUp.objects) || warmUp.done.isDone(),
          done -> done.complete(null));
    }
  }

  private static boolean hasObjects(Source<?> source, int objects) {
    return source.live >= Math.min(objects, source.total.reach());
  }

  void fail(Source<T> source, Supplier<? extends RuntimeException> failure) {
    end(source, warmUp -> true, done -> done.completeExceptionally(failure.get()));
    worklist.review(source);
  }

  private void end(
      Source<T> source, Predicate<Spares.WarmUp> which, Consumer<CompletableFuture<Void>> how) {
    for (Spares.WarmUp warmUp : source.spares.warmUps) {
      if (which.test(warmUp)) {
        runner.afterwards(() -> userCode.runCallback(() -> how.accept(warmUp.done)));
        source.spares.warmUps.remove(warmUp);
      }
    }
    if (!source.spares.isAwaited()) {
      inventory.warming.remove(source);
    }
  }
}
