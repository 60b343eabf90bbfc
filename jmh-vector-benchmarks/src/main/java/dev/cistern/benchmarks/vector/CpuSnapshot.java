package dev.cistern.benchmarks.vector;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/**
 * The CPU time that this JVM's Java threads have used so far.
 *
 * @param nanosByThread of each live thread, by its id
 * @param relays the threads of the {@link TlsRelay}, which stands in for the server
 * @param endedThreads how many threads have ended
 * @param endedNanos what those used; only Linux tells
 */
record CpuSnapshot(
    Map<Long, Long> nanosByThread, Set<Long> relays, long endedThreads, OptionalLong endedNanos) {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final OperatingSystemMXBean PROCESS =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
  private static final Path LIVE_THREADS = Path.of("/proc/self/task");

  static CpuSnapshot take() {
    Map<Long, Long> nanos = new HashMap<>();
    Set<Long> relays = new HashSet<>();
    long ended = THREADS.getTotalStartedThreadCount() - THREADS.getThreadCount();
    for (ThreadInfo thread : THREADS.getThreadInfo(THREADS.getAllThreadIds())) {
      long used = thread == null ? -1 : THREADS.getThreadCpuTime(thread.getThreadId());
      if (thread != null && used >= 0) { // negative once the thread has ended
        nanos.put(thread.getThreadId(), used);
        if (thread.getThreadName().equals(TlsRelay.THREAD_NAME)) {
          relays.add(thread.getThreadId());
        }
      }
    }
    return new CpuSnapshot(nanos, relays, ended, nanosOfEndedThreads());
  }

  /** Returns what the threads have used since, those that ended meanwhile included. */
  long nanosSince(CpuSnapshot start) {
    long nanos = 0;
    for (Map.Entry<Long, Long> thread : nanosByThread.entrySet()) {
      if (!relays.contains(thread.getKey())) {
        nanos += thread.getValue() - start.nanosByThread.getOrDefault(thread.getKey(), 0L);
      }
    }
    // A process's time comes in steps of 10 ms, so it is used only where it is needed.
    if (endedThreads > start.endedThreads
        && endedNanos.isPresent()
        && start.endedNanos.isPresent()) {
      nanos += endedNanos.getAsLong() - start.endedNanos.getAsLong();
      for (Map.Entry<Long, Long> thread : start.nanosByThread.entrySet()) {
        if (!nanosByThread.containsKey(thread.getKey())) {
          nanos -= thread.getValue(); // used before the start
        }
      }
    }
    return nanos;
  }

  /** Returns the process's time less that of its live threads, the JVM's own among them. */
  private static OptionalLong nanosOfEndedThreads() {
    long live = 0;
    try (DirectoryStream<Path> threads = Files.newDirectoryStream(LIVE_THREADS)) {
      for (Path thread : threads) {
        live += nanosOf(thread);
      }
    } catch (IOException notLinux) {
      return OptionalLong.empty();
    }
    return live == 0 ? OptionalLong.empty() : OptionalLong.of(PROCESS.getProcessCpuTime() - live);
  }

  private static long nanosOf(Path thread) {
    try {
      String counters = Files.readString(thread.resolve("schedstat"));
      return Long.parseLong(counters.substring(0, counters.indexOf(' ')));
    } catch (IOException endedJustNow) {
      return 0;
    }
  }
}
