package dev.cistern.internal.runtime;

import org.jspecify.annotations.Nullable;

/**
 * The note that a thread leaves when an error has cut its work on shared state short.
 *
 * <p>A thread that is out of stack can call no method, and one that is out of heap can allocate
 * nothing, but both can still write a field. The timer thread looks here a few times a second, and
 * has the state repaired.
 */
public final class Mishap {
  /** The latest error that has not been repaired. */
  public volatile @Nullable Throwable error;
}
