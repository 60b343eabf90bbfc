package dev.cistern.vector.internal.http;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Sees one request through: it picks the node for each attempt, and decides whether and when there
 * is another. A failed request moves at once to a healthy node that it has not tried; after that,
 * each retry waits.
 */
public final class Attempts<T> {
  private static final Duration LONGEST_BACK_OFF = Duration.ofSeconds(5);
  // Failsafe's sleep hears of no cancellation or close, so a long wait is taken in steps.
  private static final long WAIT_STEP_MILLIS = 100;

  private final Cluster cluster;
  private final Settings.Recovery recovery;
  private final List<Node> nodes;
  private final Executor background;
  private final Exchange<T> exchange;
  private final boolean write;
  private final Deadline deadline;
  private final List<Node> tried = new ArrayList<>(0);
  private int retries;
  private int attempts;
  private long retryAt;

  public Attempts(
      Cluster cluster,
      Executor background,
      @Nullable String host,
      Exchange<T> exchange,
      boolean write,
      Deadline deadline) {
    this.cluster = cluster;
    this.recovery = cluster.settings().recovery();
    this.nodes = cluster.nodes(host);
    this.background = background;
    this.exchange = exchange;
    this.write = write;
    this.deadline = deadline;
  }

  public T run() {
    try {
      return attempt();
    } catch (Retry first) {
      return retry(); // its first step works out the same wait again
    }
  }

  private T retry() {
    try {
      return Retrying.EXECUTOR.get(this::attempt);
    } catch (FailsafeException e) {
      throw e.getCause() instanceof InterruptedException ? Deadline.interrupted() : e;
    }
  }

  private T attempt() {
    if (attempts > 0 && millisUntilRetry() > 0) {
      if (cluster.isClosed()) {
        throw Failures.closed();
      }
      var unused = deadline.check();
      throw nextWaitStep();
    }
    Node node = choose();
    attempts++;
    try {
      return node.send(exchange, write, deadline);
    } catch (AttemptFailure e) {
      tried.add(node);
      retryAt = System.nanoTime() + delayAfter(e).toNanos();
      throw nextWaitStep();
    }
  }

  private Retry nextWaitStep() {
    return new Retry(Duration.ofMillis(Math.min(millisUntilRetry(), WAIT_STEP_MILLIS)));
  }

  /** Rounds up, so that no retry comes early. */
  private long millisUntilRetry() {
    return Math.max(0, (retryAt - System.nanoTime() + 999_999) / 1_000_000);
  }

  /** Prefers untried nodes, then healthy ones, then the least busy, and breaks ties at random. */
  private Node choose() {
    int count = nodes.size();
    Node best = nodes.get(0);
    if (count > 1) {
      long lowest = Long.MAX_VALUE;
      int first = ThreadLocalRandom.current().nextInt(count);
      for (int i = 0; i < count; i++) {
        Node node = nodes.get((first + i) % count);
        long cost =
            (tried.contains(node) ? 1L << 33 : 0)
                + (node.isHealthy(background) ? 0 : 1L << 32)
                + node.inFlight();
        if (cost < lowest) {
          lowest = cost;
          best = node;
        }
      }
    }
    return best;
  }

  /** Returns the wait before the next attempt, or throws the failure if there is to be none. */
  private Duration delayAfter(AttemptFailure attempt) {
    boolean safe =
        !attempt.failure.isOutcomeUnknown() && (exchange.repeatable() || !attempt.mayHaveArrived);
    boolean worthIt = attempt.failure.kind() == Kind.THROTTLED || (attempt.blamesNode() && safe);
    if (!worthIt || deadline.remainingNanos() <= 0) {
      throw giveUp(attempt, "");
    }
    // Throttling speaks for the whole cluster, so it is no reason to hurry to the next node.
    if (attempt.blamesNode()
        && nodes.stream().anyMatch(node -> !tried.contains(node) && node.isHealthy(background))) {
      return Duration.ZERO;
    }
    boolean triedAll = tried.containsAll(nodes);
    if (retries >= recovery.maxRetries() && (triedAll || !attempt.blamesNode())) {
      throw giveUp(attempt, "");
    }
    if (triedAll) {
      tried.clear();
    }
    Duration backOff = backOff(isWaitingItsTurn(attempt) ? retries : retries++);
    Duration delay = attempt.retryAfter.compareTo(backOff) > 0 ? attempt.retryAfter : backOff;
    if (delay.compareTo(Duration.ofNanos(deadline.remainingNanos())) >= 0) {
      throw giveUp(attempt, "; a retry in " + delay.toMillis() + " ms would pass " + deadline);
    }
    return delay;
  }

  /**
   * Returns whether this is a write that a rate limit has told when to come back. The batches of a
   * load compete for that moment, and some lose many times running although the load gets on. So
   * such a wait uses up no retry, and only the deadline ends it.
   */
  private boolean isWaitingItsTurn(AttemptFailure attempt) {
    return write
        && attempt.failure.kind() == Kind.THROTTLED
        && attempt.retryAfter.compareTo(Duration.ZERO) > 0;
  }

  private Duration backOff(int retry) {
    double first = (double) recovery.retryDelay().toNanos();
    double full =
        Math.min(Math.scalb(first, retry), Math.max(first, (double) LONGEST_BACK_OFF.toNanos()));
    return Duration.ofNanos((long) (full * ThreadLocalRandom.current().nextDouble(0.5, 1)));
  }

  private BackendException giveUp(AttemptFailure attempt, String why) {
    BackendException last = attempt.failure;
    String count = attempts > 1 ? " (after " + attempts + " attempts)" : "";
    return last.retold(last.getMessage() + count + why, last.status(), last.getCause());
  }

  /** Loaded by the first retry, so that a request that succeeds at once pays nothing for it. */
  private static final class Retrying {
    static final FailsafeExecutor<Object> EXECUTOR =
        Failsafe.with(
            RetryPolicy.builder()
                .handle(Retry.class)
                .withMaxRetries(-1)
                .withDelayFn(context -> context.<Retry>getLastException().delay)
                .build());
  }

  private static final class Retry extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final Duration delay;

    Retry(Duration delay) {
      super(null, null, false, false);
      this.delay = delay;
    }
  }
}
