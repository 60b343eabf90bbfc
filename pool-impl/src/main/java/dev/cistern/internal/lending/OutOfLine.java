package dev.cistern.internal.lending;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Calls the slow paths in a way that the JIT compiler cannot inline.
 *
 * <p>A lease is free only if {@code borrow} and {@code close} are inlined into their caller, and
 * the compiler refuses that for a method whose own compiled code is large. One busy spell on a slow
 * path would make it large for good. A method handle in a field that is not final is opaque to the
 * compiler, and needs no JVM flag.
 */
final class OutOfLine {
  private static MethodHandle acquire =
      find(
          LaneLender.class,
          "acquireSlowly",
          Slot.class,
          Slot.class,
          Hooks.Failure.class,
          long.class);
  private static MethodHandle giveBack =
      find(Loans.class, "giveBack", boolean.class, Slot.class, long.class);
  private static MethodHandle finishReturn =
      find(Loans.class, "finishReturn", void.class, Slot.class, Hooks.Failure.class, boolean.class);

  private OutOfLine() {}

  private static MethodHandle find(
      Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
    try {
      return MethodHandles.lookup()
          .findVirtual(owner, name, MethodType.methodType(result, parameters));
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  /** Calls {@link LaneLender#acquireSlowly}. */
  @SuppressWarnings("unchecked") // A method handle knows only raw types.
  static <T> Slot<T> acquire(
      LaneLender<T> lender,
      @Nullable Slot<T> claimed,
      Hooks.@Nullable Failure failure,
      long maxWait) {
    try {
      return (Slot<T>) acquire.invokeExact(lender, claimed, failure, maxWait);
    } catch (Throwable thrown) {
      throw rethrow(thrown);
    }
  }

  /** Calls {@link Loans#giveBack}. */
  static <T> boolean giveBack(Slot<T> slot, long loan) {
    try {
      return (boolean) giveBack.invokeExact(slot.lane.loans, slot, loan);
    } catch (Throwable thrown) {
      throw rethrow(thrown);
    }
  }

  /** Calls {@link Loans#finishReturn} for an untimed loan. */
  static <T> void finishReturn(Slot<T> slot, Hooks.@Nullable Failure failure) {
    try {
      finishReturn.invokeExact(slot.lane.loans, slot, failure, false);
    } catch (Throwable thrown) {
      throw rethrow(thrown);
    }
  }

  /** Throws what the target threw, which the caller of {@link #acquire} declares. */
  @SuppressWarnings("unchecked")
  private static <X extends Throwable> RuntimeException rethrow(Throwable thrown) throws X {
    throw (X) thrown;
  }
}
