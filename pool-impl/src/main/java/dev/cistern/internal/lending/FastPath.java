package dev.cistern.internal.lending;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * The borrow and the return that take no more than a CAS each, and everything that depends on how
 * the JIT compiler treats them. {@code AllocationTest} fails if a change breaks this.
 *
 * <p>A lease costs nothing only if the compiler can remove it. For that:
 *
 * <ul>
 *   <li>It is allocated at one place, so the slow paths deal in slots rather than leases.
 *   <li>{@code borrow} and {@code close} must be inlined into their caller. The compiler has a
 *       budget for that, of which every helper call spends some.
 *   <li>It refuses to inline a method whose own compiled code is large, and one busy spell on a
 *       slow path would make it large for good. So slow paths are called through method handles in
 *       fields that are not final, which are opaque to the compiler.
 *   <li>JDK 17 inlines a call that has never run, such as the one in a try-with-resources
 *       statement's exception path, only if the method is as short as {@link SlotLease#close}.
 * </ul>
 */
abstract class FastPath<T> extends Hints<T> {
  private static MethodHandle acquireSlowly =
      find(FastPath.class, "acquire", Slot.class, Slot.class, Hooks.Failure.class, long.class);
  private static MethodHandle giveBackSlowly =
      find(Loans.class, "giveBack", boolean.class, Slot.class, long.class);
  private static MethodHandle finishReturn =
      find(Loans.class, "finishReturn", void.class, Slot.class, Hooks.Failure.class, boolean.class);

  FastPath(int hintRows) {
    super(hintRows);
  }

  private static MethodHandle find(
      Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
    try {
      return MethodHandles.lookup()
          .findVirtual(owner, name, MethodType.methodType(result, parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  /** Returns a lent slot, after the hints have missed or a hinted slot has failed its checks. */
  abstract Slot<T> acquire(@Nullable Slot<T> hinted, Hooks.@Nullable Failure failure, long maxWait)
      throws InterruptedException;

  final SlotLease<T> lease(long maxWait) throws InterruptedException {
    int row = hintRow();
    int at = row;
    Slot<T> slot;
    long loan;
    do {
      slot = hints[at];
      loan = slot == null ? 0 : slot.tryLend();
    } while (loan == 0 && slot != null && slot.hintRow == row && ++at < row + ROW_LENGTH);
    Hooks.Failure failure = null;
    if (slot == null
        || loan == 0
        || (SlotState.hasBorrowWork(loan) && (failure = prepare(slot)) != null)) {
      slot = acquireOutOfLine(slot, failure, maxWait);
      loan = slot.loan();
    }
    try {
      return new SlotLease<>(slot, loan);
    } catch (VirtualMachineError e) {
      slot.abandoned = true;
      slot.loans.mishap.error = e;
      throw e;
    }
  }

  private static <T> Hooks.@Nullable Failure prepare(Slot<T> slot) {
    Hooks<T> hooks = slot.hooks;
    T object = slot.object;
    try {
      // After a pause of the whole process, a borrower may well run before any timer does. So
      // nothing cheaper than the clock can tell that an object has gone stale.
      if (hooks.perishable && slot.loans.clock.now() >= slot.freshUntil) {
        return Hooks.Failure.DOUBTFUL;
      }
      // A null means that shutdown has seized the loan already, as the lease will report.
      return hooks.runBeforeLoan && object != null ? hooks.beforeLoan(object) : null;
    } catch (VirtualMachineError e) {
      slot.abandoned = true;
      slot.loans.mishap.error = e;
      throw e;
    }
  }

  @SuppressWarnings("unchecked") // A method handle knows only raw types.
  private Slot<T> acquireOutOfLine(
      @Nullable Slot<T> hinted, Hooks.@Nullable Failure failure, long maxWait) {
    try {
      return (Slot<T>) acquireSlowly.invokeExact(this, hinted, failure, maxWait);
    } catch (Throwable thrown) {
      throw rethrow(thrown);
    }
  }

  /** Ends a loan for which one CAS was not enough. Returns false if it had already ended. */
  static <T> boolean giveBackWithWork(Slot<T> slot, long loan) {
    boolean hasSlot = slot.tryBeginHookedReturn(loan);
    try {
      if (!hasSlot) {
        return (boolean) giveBackSlowly.invokeExact(slot.loans, slot, loan);
      }
      Hooks.Failure failure = slot.hooks.afterLoan(requireNonNull(slot.object));
      if (failure != null || !slot.tryFinishHookedReturn(loan)) {
        finishReturn.invokeExact(slot.loans, slot, failure, false);
      }
      return true;
    } catch (Throwable thrown) {
      if (hasSlot) {
        slot.abandoned = true;
        slot.loans.mishap.error = thrown;
      }
      throw rethrow(thrown);
    }
  }

  /** Throws what a handle's target threw, which its caller declares. */
  @SuppressWarnings("unchecked")
  private static <X extends Throwable> RuntimeException rethrow(Throwable thrown) throws X {
    throw (X) thrown;
  }
}
