package dev.cistern.internal.lending;

import static java.util.Objects.requireNonNull;

import dev.cistern.internal.runtime.Clock;
import dev.cistern.pool.DestroyReason;
import dev.cistern.pool.PooledObjectFactory;
import org.jspecify.annotations.Nullable;

/** A factory, which of its hooks need calling, and what it means when one fails. */
public final class Hooks<T> {
  /** A hook that threw, or a validation that returned false. */
  public record Failure(DestroyReason reason, @Nullable Throwable thrown) {
    /** No hook failed, but the object may be too old, or have been idle for too long. */
    static final Failure DOUBTFUL = new Failure(DestroyReason.LIFETIME, null);

    /** A validation that did not come to an end by itself. */
    public static final Failure ABORTED = new Failure(DestroyReason.VALIDATION_FAILED, null);

    boolean isFromHook() {
      return reason != DestroyReason.LIFETIME;
    }
  }

  public final PooledObjectFactory<T> factory;
  public final boolean validates;

  /** Whether time alone can make an object unfit to lend, so that each borrow reads the clock. */
  public final boolean perishable;

  final long validateAfterIdle;
  final boolean validatesOnBorrow;
  final boolean runBeforeLoan;
  final boolean workBeforeLoan;
  final boolean runAfterLoan;
  final boolean alwaysTimed;
  private final boolean validatesOnReturn;

  public Hooks(PooledObjectFactory<T> factory, Settings settings) {
    this.factory = requireNonNull(factory, "factory");
    validates = overrides(factory, "validateObject");
    validateAfterIdle = validates ? settings.validateAfterIdle : Clock.NEVER;
    validatesOnBorrow = validates && settings.config.testOnBorrow();
    validatesOnReturn = validates && settings.config.testOnReturn();
    runBeforeLoan = validatesOnBorrow || overrides(factory, "activateObject");
    runAfterLoan = validatesOnReturn || overrides(factory, "passivateObject");
    perishable =
        settings.maxLifetime != Clock.NEVER
            || (validateAfterIdle != Clock.NEVER && !validatesOnBorrow);
    workBeforeLoan = runBeforeLoan || perishable;
    // An untimed loan starts before its activation, which reclaiming must not cut short.
    alwaysTimed =
        settings.leakThreshold != Clock.NEVER
            || (settings.reclaimAfter != Clock.NEVER && runBeforeLoan);
  }

  /** A hook that is left at its default needs neither a call nor the extra CAS that guards one. */
  private static boolean overrides(PooledObjectFactory<?> factory, String hook) {
    try {
      return factory.getClass().getMethod(hook, Object.class).getDeclaringClass()
          != PooledObjectFactory.class;
    } catch (NoSuchMethodException | LinkageError e) {
      return true; // Reflection is limited here, and calling the hook is always right.
    }
  }

  @Nullable Failure beforeLoan(T object) {
    Failure failure = activate(object);
    return failure == null && validatesOnBorrow ? validate(object) : failure;
  }

  @Nullable Failure afterLoan(T object) {
    Failure failure = validatesOnReturn ? validate(object) : null;
    return failure == null ? passivate(object) : failure;
  }

  /** Validates an object that is not on loan, and leaves it passive. */
  public @Nullable Failure check(T object) {
    Failure failure = activate(object);
    if (failure == null) {
      failure = validate(object);
    }
    return failure == null ? passivate(object) : failure;
  }

  boolean isReusableAfter(Throwable failure) {
    try {
      return factory.isReusableAfter(failure);
    } catch (Throwable thrown) {
      if (thrown != failure) {
        failure.addSuppressed(thrown);
      }
      return false;
    }
  }

  private @Nullable Failure activate(T object) {
    try {
      factory.activateObject(object);
      return null;
    } catch (Throwable thrown) {
      return failed(DestroyReason.HOOK_FAILED, thrown);
    }
  }

  private @Nullable Failure passivate(T object) {
    try {
      factory.passivateObject(object);
      return null;
    } catch (Throwable thrown) {
      return failed(DestroyReason.HOOK_FAILED, thrown);
    }
  }

  private @Nullable Failure validate(T object) {
    try {
      return factory.validateObject(object)
          ? null
          : new Failure(DestroyReason.VALIDATION_FAILED, null);
    } catch (Throwable thrown) {
      return failed(DestroyReason.VALIDATION_FAILED, thrown);
    }
  }

  private static Failure failed(DestroyReason reason, Throwable thrown) {
    if (thrown instanceof InterruptedException) {
      Thread.currentThread().interrupt(); // The interrupt was meant for the thread, not the hook.
    }
    return new Failure(reason, thrown);
  }
}
