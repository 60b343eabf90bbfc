package dev.cistern.internal.runtime;

import java.security.PrivilegedAction;

/** Makes every thread that Cistern starts, in any module. */
public final class Threads {
  private Threads() {}

  /**
   * Returns an unstarted daemon. It may outlive the thread that happens to start it, and so takes
   * neither that one's group, priority, class loader nor thread-locals.
   */
  @SuppressWarnings("removal") // It is called only on the JDKs that need it.
  public static Thread newDaemon(String name, Runnable work) {
    // Before JDK 24 a thread also keeps alive the class loaders of all the code that made it.
    return Runtime.version().feature() < 24
        ? java.security.AccessController.doPrivileged(
            (PrivilegedAction<Thread>) () -> make(name, work))
        : make(name, work);
  }

  private static Thread make(String name, Runnable work) {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread thread = new Thread(root, work, name, 0, false);
    thread.setDaemon(true);
    resetPriority(thread);
    thread.setContextClassLoader(Threads.class.getClassLoader());
    return thread;
  }

  @SuppressWarnings("ThreadPriorityCheck") // This undoes a priority rather than relying on one.
  private static void resetPriority(Thread thread) {
    thread.setPriority(Thread.NORM_PRIORITY);
  }
}
