package dev.cistern.commonspool2;

import dev.cistern.pool.Lease;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Finds the lease behind a bare object, since a keyed Cistern pool lends by lease only. */
interface LoanBook<T> {
  /** A lease and the key that it was borrowed under. */
  record Loan<T>(Object key, Lease<T> lease, AtomicBoolean claimed) {
    Loan(Object key, Lease<T> lease) {
      this(key, lease, new AtomicBoolean());
    }

    /**
     * Returns whether the caller is the one to end the loan. A lease does not say who ended it, and
     * an invalidation that lost to a return must not go on to destroy the object.
     */
    boolean claim() {
      return !claimed.getAndSet(true) && lease.isOpen();
    }
  }

  void open(T object, Loan<T> loan);

  /** Returns the object's latest loan, which may have ended. */
  @Nullable Loan<T> find(T object);

  /** Says that a loan is about to be ended, and may be forgotten. */
  void settle(T object, Loan<T> loan);

  /** For objects that have no wrapper to keep their loan in. */
  final class InMap<T> implements LoanBook<T> {
    private final ConcurrentHashMap<Identity, Loan<T>> loans = new ConcurrentHashMap<>();

    @Override
    public void open(T object, Loan<T> loan) {
      loans.put(new Identity(object), loan);
    }

    @Override
    public @Nullable Loan<T> find(T object) {
      return loans.get(new Identity(object));
    }

    @Override
    public void settle(T object, Loan<T> loan) {
      loans.remove(new Identity(object), loan);
    }
  }
}
