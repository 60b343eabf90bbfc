package dev.cistern.internal.runtime;

import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * A list that is linked through its members, for one thread at a time. A member joins and leaves in
 * constant time, and without a call or an allocation, so no error can leave the list half changed.
 */
public final class Chain<N extends Chain.Link<N>> implements Iterable<N> {
  /** What a member extends. It can be in one chain at a time. */
  public abstract static class Link<N extends Link<N>> {
    @Nullable Chain<N> chain;
    @Nullable N previous;
    @Nullable N next;
  }

  private @Nullable N first;
  private @Nullable N last;
  private int size;

  public @Nullable N first() {
    return first;
  }

  public @Nullable N last() {
    return last;
  }

  public int size() {
    return size;
  }

  public boolean contains(N member) {
    return member.chain == this;
  }

  public void add(N member) {
    addBefore(null, member);
  }

  /** Adds a member before another or, given null, at the end. Does nothing if it is here. */
  public void addBefore(@Nullable N after, N member) {
    if (member.chain == this) {
      return;
    }
    N before = after == null ? last : after.previous;
    member.chain = this;
    member.previous = before;
    member.next = after;
    if (before == null) {
      first = member;
    } else {
      before.next = member;
    }
    if (after == null) {
      last = member;
    } else {
      after.previous = member;
    }
    size++;
  }

  /** Removes a member, and returns whether it was here. */
  public boolean remove(N member) {
    if (member.chain != this) {
      return false;
    }
    N before = member.previous;
    N after = member.next;
    if (before == null) {
      first = after;
    } else {
      before.next = after;
    }
    if (after == null) {
      last = before;
    } else {
      after.previous = before;
    }
    member.chain = null;
    member.previous = null;
    member.next = null;
    size--;
    return true;
  }

  /** The member that was returned last may be removed during the iteration. */
  @Override
  public Iterator<N> iterator() {
    return new Iterator<>() {
      private @Nullable N upcoming = first;

      @Override
      public boolean hasNext() {
        return upcoming != null;
      }

      @Override
      public N next() {
        N member = upcoming;
        if (member == null) {
          throw new NoSuchElementException();
        }
        upcoming = member.next;
        return member;
      }
    };
  }
}
