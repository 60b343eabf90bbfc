package dev.cistern.internal.lending;

import org.jspecify.annotations.Nullable;

/**
 * The slots that each thread used last, in a row chosen by thread id. Unlike a thread-local this
 * costs nothing per thread and pins no class loader. Hints are only advice, so every access is
 * plain, and a steady workload writes none.
 *
 * <p>A lender extends this rather than having one, which saves a cache miss when there are many
 * keys.
 */
abstract class Hints<T> {
  /** How many objects a thread can hold at once and still find them all by hint. */
  static final int ROW_LENGTH = 4;

  final @Nullable Slot<T>[] hints;

  /** The number of rows must be a power of two. */
  @SuppressWarnings("unchecked") // An array of a generic type.
  Hints(int rows) {
    hints = (Slot<T>[]) new Slot<?>[rows * ROW_LENGTH];
  }

  @SuppressWarnings("deprecation") // Its replacement, threadId, needs Java 19.
  static int threadId() {
    return (int) Thread.currentThread().getId();
  }

  /** Returns where this thread's row starts. */
  final int hintRow() {
    return (threadId() * ROW_LENGTH) & (hints.length - 1);
  }

  /** Claims an idle slot of the lane, preferring this thread's own. */
  final @Nullable Slot<T> claimIdle(Lane<T> lane) {
    int row = hintRow();
    int at = row;
    for (Slot<T> slot; at < row + ROW_LENGTH && (slot = hints[at]) != null; at++) {
      if (slot.tryClaim()) {
        return slot;
      }
      // A slot in use that is still this row's is most likely held by this thread, which will want
      // it again. One that another thread has adopted is given up, so that the two stop colliding.
      if (slot.hintRow != row || slot.object == null) {
        break;
      }
    }
    Slot<T> found = lane.takeIdle(true);
    if (found != null && at < row + ROW_LENGTH) {
      found.hintRow = row;
      hints[at] = found;
    }
    return found;
  }

  /** Makes a slot that the coordinator granted this thread's first choice. */
  final void hintAt(Slot<T> slot) {
    int row = hintRow();
    slot.hintRow = row;
    hints[row] = slot;
  }

  /** Returns the hinted slot that holds this very object, if any. */
  protected final @Nullable Slot<T> findHinted(T object) {
    int row = hintRow();
    for (int at = row; at < row + ROW_LENGTH; at++) {
      Slot<T> slot = hints[at];
      if (slot != null && slot.object == object) {
        return slot;
      }
    }
    return null;
  }
}
