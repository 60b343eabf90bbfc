package dev.cistern.internal.lending;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * Lock-free stacks that find one of a lane's idle slots without a scan.
 *
 * <p>Every idle slot is on a stack, but a slot borrowed by hint stays there, so a steady borrow and
 * return touch no stack. Whoever pops a slot that is in use marks it as unlisted, which sends its
 * next return down the slow path to push it again. Each pop is paid for by one push, so the cost
 * does not grow with the pool.
 *
 * <p>This is also why no wake-up is lost. The coordinator raises {@link Lane#needsSignal} and then
 * empties the stacks for a waiter, so every later return pushes and then reads that flag. One of
 * the two must see the other.
 */
final class FreeList<T> {
  /** Longs between two heads, to give each its own cache line. */
  private static final int SPACING = 16;

  /** A head is a version, against ABA, above the index of the top slot plus one. */
  private static final long VERSION = 1L << 32;

  private static final int GONE_SLOTS_TOLERATED = 32;

  private final AtomicLongArray heads;
  private final int stackMask;
  private final int firstHead;
  private volatile @Nullable Slot<T>[] table;

  // The coordinator's own.
  private final Deque<Slot<T>> gone = new ArrayDeque<>(0);
  private int length;

  /** The number of stacks must be a power of two. */
  @SuppressWarnings("unchecked") // An array of a generic type.
  FreeList(int stacks) {
    // A lone stack belongs to a small lane, perhaps one of very many, and is not worth padding.
    firstHead = stacks == 1 ? 0 : SPACING;
    heads = new AtomicLongArray(stacks == 1 ? 1 : (stacks + 1) * SPACING);
    stackMask = stacks - 1;
    table = (Slot<T>[]) new Slot<?>[2];
  }

  private int headOf(int stack) {
    return firstHead + (stack & stackMask) * SPACING;
  }

  /** Pushes a slot that the caller has just changed from unlisted to listed. */
  void push(Slot<T> slot) {
    push(slot, Hints.threadId());
  }

  private void push(Slot<T> slot, int stack) {
    int at = headOf(stack);
    long head;
    do {
      head = heads.get(at);
      slot.next = (int) head;
    } while (!heads.compareAndSet(at, head, replaceTop(head, slot.index + 1)));
  }

  /** Takes an idle slot for a borrower or the coordinator, starting at this thread's own stack. */
  @Nullable Slot<T> take(boolean forBorrower) {
    int own = Hints.threadId();
    for (int i = 0; i <= stackMask; i++) {
      int at = headOf(own + i);
      for (long head = heads.get(at); (int) head != 0; head = heads.get(at)) {
        Slot<T> slot = requireNonNull(table[(int) head - 1]);
        if (heads.compareAndSet(at, head, replaceTop(head, slot.next))
            && slot.unlist(forBorrower)) {
          return slot;
        }
      }
    }
    return null;
  }

  private static long replaceTop(long head, int top) {
    return ((head & -VERSION) + VERSION) | top;
  }

  boolean isEmpty() {
    for (int i = 0; i <= stackMask; i++) {
      if ((int) heads.get(headOf(i)) != 0) {
        return false;
      }
    }
    return true;
  }

  // Only the coordinator calls the rest.

  void rest(Slot<T> slot) {
    if (slot.rest()) {
      push(slot, 0); // Whichever thread has the role, so that the newest is on top.
    }
  }

  void add(Slot<T> slot) {
    if (!canReuseIndex() && gone.size() > length / 2 + GONE_SLOTS_TOLERATED) {
      dropGoneSlotsFromStacks();
    }
    slot.index = canReuseIndex() ? gone.remove().index : length++;
    @Nullable Slot<T>[] slots =
        slot.index < table.length ? table : Arrays.copyOf(table, 2 * table.length);
    slots[slot.index] = slot;
    table = slots;
  }

  void remove(Slot<T> slot) {
    slot.retire();
    gone.add(slot);
  }

  /** The stacks hold indexes, so one can be given to a new slot only once it is off them. */
  private boolean canReuseIndex() {
    return !gone.isEmpty() && SlotState.isUnlisted(gone.element().stamp());
  }

  /** A borrower who misses meanwhile asks the coordinator, and so finds the stacks whole again. */
  private void dropGoneSlotsFromStacks() {
    Deque<Slot<T>> idle = new ArrayDeque<>();
    for (Slot<T> slot = take(false); slot != null; slot = take(false)) {
      idle.push(slot);
    }
    idle.forEach(this::rest);
  }
}
