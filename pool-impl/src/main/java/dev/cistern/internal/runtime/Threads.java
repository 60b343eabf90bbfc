package dev.cistern.internal.runtime;

/** Makes every thread that Cistern starts, in any module. */
public final class Threads {
  private Threads() {}

  /**
   * Returns an unstarted daemon. It may outlive the thread that happens to start it, and so takes
   * neither that one's group, priority, class loader nor thread-locals.
   */
  public static Thread newDaemon(String name, Runnable work) {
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
