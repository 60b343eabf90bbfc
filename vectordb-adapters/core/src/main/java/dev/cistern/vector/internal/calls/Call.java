package dev.cistern.vector.internal.calls;

import dev.cistern.vector.internal.http.Attempts;
import dev.cistern.vector.internal.http.Deadline;
import dev.cistern.vector.internal.http.Exchange;
import dev.cistern.vector.internal.http.Failures;
import dev.cistern.vector.internal.http.Secrets;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One running call, as its adapter sees it. */
final class Call implements Session {
  private final Client client;
  private final boolean write;
  private final Deadline deadline;
  private final boolean changesData;
  private volatile @Nullable BackendException unsettledWrite;

  Call(Client client, boolean write, Deadline deadline) {
    this(client, write, write, deadline);
  }

  private Call(Client client, boolean write, boolean changesData, Deadline deadline) {
    this.client = client;
    this.write = write;
    this.changesData = changesData;
    this.deadline = deadline;
  }

  /**
   * Does the call's work. While one of its writes may still land, that is the call's failure,
   * whatever the work has caught or another lane has met first.
   */
  <T extends @Nullable Object> T run(Function<Call, T> work) {
    T result;
    try {
      result = work.apply(this);
    } catch (BackendException e) {
      checkSettled();
      throw e;
    }
    checkSettled();
    return result;
  }

  Secrets secrets() {
    return Secrets.of(client.settings(), deadline);
  }

  private void checkSettled() {
    BackendException unsettled = unsettledWrite;
    if (unsettled != null) {
      throw unsettled;
    }
  }

  @Override
  public Call limitedTo(Duration most) {
    Duration half = remaining().dividedBy(2);
    Deadline sooner = new Deadline(most.compareTo(half) < 0 ? most : half);
    deadline.watch(sooner::cancel);
    return new Call(client, write, false, sooner);
  }

  @Override
  public <T> T send(Request request, Session.Parser<T> parser) {
    return send(
        request.host(), Exchange.of(client.settings().backend(), request, changesData, parser));
  }

  <T> T send(@Nullable String host, Exchange<T> exchange) {
    if (exchange.writes()) {
      checkSettled();
    }
    try {
      return new Attempts<>(client.cluster(), client.threads(), host, exchange, write, deadline)
          .run();
    } catch (BackendException e) {
      if (e.isOutcomeUnknown()) {
        unsettledWrite = e;
      }
      throw e;
    }
  }

  @Override
  public <A, R> List<R> inParallel(List<A> items, Function<A, R> work) {
    AtomicReferenceArray<R> results = new AtomicReferenceArray<>(items.size());
    AtomicInteger next = new AtomicInteger();
    inLanes(
        items.size(),
        () -> {
          try {
            for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement()) {
              results.set(i, work.apply(items.get(i)));
            }
          } finally {
            next.set(items.size()); // after a failure, the other lanes start nothing new
          }
        });
    return IntStream.range(0, items.size()).mapToObj(results::get).toList();
  }

  /** Runs the same work on this thread and a few others, and returns once all have ended. */
  void inLanes(int most, Runnable lane) {
    int helpers = Math.max(0, Math.min(most, client.settings().parallelism()) - 1);
    CountDownLatch ended = new CountDownLatch(helpers);
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    Runnable guarded =
        () -> {
          try {
            lane.run();
          } catch (Throwable e) {
            failure.compareAndSet(null, e);
          }
        };
    for (int i = 0; i < helpers; i++) {
      try {
        client
            .threads()
            .execute(
                () -> {
                  guarded.run();
                  ended.countDown();
                });
      } catch (OutOfMemoryError noThread) {
        ended.countDown(); // the lanes that did start do its share, and must be waited for
      }
    }
    guarded.run();
    awaitHelpers(ended);
    Throwable first = failure.get();
    if (first instanceof BackendException) {
      checkSettled();
    }
    if (first != null) {
      throw Failures.unchecked(first);
    }
  }

  private void awaitHelpers(CountDownLatch ended) {
    boolean interrupted = false;
    while (ended.getCount() > 0) {
      try {
        ended.await();
      } catch (InterruptedException e) {
        interrupted = true;
        deadline.cancel();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public Duration remaining() {
    return Duration.ofNanos(Math.max(0, deadline.remainingNanos()));
  }

  @Override
  public void pause(Duration time, String waitingFor) {
    if (time.compareTo(remaining()) >= 0) {
      throw new BackendException(
          BackendException.Kind.TIMEOUT, "waited for " + waitingFor + " until " + deadline);
    }
    deadline.sleep(time);
  }

  @Override
  public void forgetHost(String host) {
    client.cluster().forget(host);
  }
}
