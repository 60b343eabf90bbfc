package dev.cistern.vector.internal.http;

import dev.cistern.vector.spi.BackendException;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One reply's claim on the heap while it is being read, so that neither a huge reply nor many large
 * ones can fill it.
 *
 * <p>The replies of all stores share an eighth of the heap. One that finds no room there waits for
 * its turn to be the one large reply, which may take a third. That one waits for nothing more, so
 * there is no deadlock, and whether a reply is refused does not depend on what else is being read.
 */
public final class ReplyMemory {
  /** The heap that a byte can need as part of one long string, which grows by copying. */
  static final int HEAP_PER_UNPARSED_BYTE = 6;

  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final long UNCOUNTED_BYTES = 256 << 10;
  private static final AtomicLong SHARED_ROOM = new AtomicLong(HEAP / 8);
  private static final Semaphore LARGE_TURN = new Semaphore(1, true);

  /**
   * How large one reply may be.
   *
   * @param bytes its length, once unzipped
   * @param heapBytes the heap that reading it may take
   */
  public record Limit(long bytes, long heapBytes) {
    public static final Limit DEFAULT = new Limit(128L << 20, HEAP / 3);

    /** Returns the limit of a user who has said what length to expect, and so has room for it. */
    public static Limit of(long bytes) {
      long needed = (long) ((double) HEAP_PER_UNPARSED_BYTE * (double) bytes);
      return new Limit(bytes, Math.max(DEFAULT.heapBytes, needed));
    }
  }

  private final Limit limit;
  private final Transfer transfer;
  private long shared;
  private boolean hasTurn;

  ReplyMemory(Limit limit, Transfer transfer) {
    this.limit = limit;
    this.transfer = transfer;
  }

  void checkLength(long bytes) {
    if (bytes > limit.bytes) {
      throw BackendException.replyTooLarge("the reply is above maxResponseBytes, " + limit.bytes);
    }
  }

  /** Raises the claim to this total, which may mean a wait. */
  void claim(long heapBytes) throws IOException {
    if (heapBytes > limit.heapBytes) {
      throw BackendException.replyTooLarge(
          "the reply would take more than "
              + (limit.heapBytes >> 20)
              + " MiB of a heap of "
              + (HEAP >> 20)
              + " MiB; ask for less, or raise the heap or maxResponseBytes");
    }
    long more = heapBytes - UNCOUNTED_BYTES - shared;
    if (more <= 0 || hasTurn) {
      return;
    }
    if (SHARED_ROOM.addAndGet(-more) >= 0) {
      shared += more;
    } else {
      SHARED_ROOM.addAndGet(more);
      transfer.acquire(LARGE_TURN);
      hasTurn = true;
    }
  }

  void release() {
    if (shared > 0) {
      SHARED_ROOM.addAndGet(shared);
      shared = 0;
    }
    if (hasTurn) {
      hasTurn = false;
      LARGE_TURN.release();
    }
  }
}
