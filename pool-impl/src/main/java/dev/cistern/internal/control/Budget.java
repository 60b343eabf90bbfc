package dev.cistern.internal.control;

import dev.cistern.pool.Quota;

/**
 * A cap divided among accounts, each with a reserved minimum and a maximum. An unused reservation
 * counts as spent, which is what keeps it available to its owner.
 */
final class Budget {
  /** The rank of an account that wants nothing. */
  static final long UNRANKED = Long.MAX_VALUE;

  private static final long RESERVED_FIRST = Long.MIN_VALUE / 2;

  int cap;
  private int used;
  private long reserved;

  /** The sum over the accounts of what each uses or has reserved, whichever is more. */
  private long committed;

  Budget(int cap) {
    this.cap = cap;
  }

  /** Refuses a cap that does not cover the reservations, with some more added. */
  void checkCovers(int newCap, long moreReserved) {
    if (reserved + moreReserved > newCap) {
      throw new IllegalArgumentException(
          "The reservations ("
              + (reserved + moreReserved)
              + ") must not exceed maxTotal ("
              + newCap
              + ")");
    }
  }

  /** Forgets all accounts, which are then enrolled again. */
  void clear() {
    used = 0;
    reserved = 0;
    committed = 0;
  }

  int used() {
    return used;
  }

  /** Returns how much of the cap nobody has reserved. */
  long commonPart() {
    return cap - reserved;
  }

  long commonRoom() {
    return Math.max(0, cap - committed);
  }

  /** Returns whether a smaller cap or a new reservation has left more promised than there is. */
  boolean isOverdrawn() {
    return committed > cap;
  }

  final class Account {
    private final int max;
    private int reserve;
    private int count;

    /** Changes nothing until it is enrolled, so any thread may make one. */
    Account(Quota quota) {
      max = quota.max();
      reserve = quota.reserved();
    }

    /** Starts from nothing but the reservation. */
    void enrol() {
      count = 0;
      reserved += reserve;
      committed += reserve;
    }

    void add(int objects) {
      committed += Math.max(count + objects, reserve) - Math.max(count, reserve);
      count += objects;
      used += objects;
    }

    void dropReservation() {
      committed -= roomInReserve();
      reserved -= reserve;
      reserve = 0;
    }

    int used() {
      return count;
    }

    /** Returns the most that its quota and the cap allow this account. */
    int limit() {
      return Math.min(max, cap);
    }

    /** Returns the most that this account can ever have beside the others' reservations. */
    int reach() {
      return (int) Math.min(max, cap - (reserved - reserve));
    }

    /** Returns how much of the common part it takes for this account to have that many. */
    int commonPartOf(int objects) {
      return Math.max(0, Math.min(objects, reach()) - reserve);
    }

    boolean hasReservation() {
      return reserve > 0;
    }

    boolean isAboveReserve() {
      return count > reserve;
    }

    int roomInQuota() {
      return max - count;
    }

    int roomInReserve() {
      return Math.max(0, reserve - count);
    }

    /** Returns how many more this account could take now. */
    long room() {
      long allowed = Math.min(roomInQuota(), roomInReserve() + commonRoom());
      return Math.max(0, Math.min(allowed, cap - used));
    }

    /** Orders claims, lowest first: those within a reservation, then by the waiter's number. */
    long rank(long number) {
      return roomInReserve() > 0 ? RESERVED_FIRST + number : number;
    }
  }
}
