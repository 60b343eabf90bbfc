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
 * The CPU time that this JVM has used so far, in nanoseconds.
 *
 * @param javaThreads that of each live Java thread, by its id
 * @param relays the threads of the {@link TlsRelay}, which stands in for the server
 * @param endedThreads how many Java threads have ended
 * @param systemThreads that of every live thread, the JVM's own included; empty except on Linux
 * @param process that of all threads, live or ended
 */
record CpuSnapshot(
    Map<Long, Long> javaThreads,
    Set<Long> relays,
    long endedThreads,
    Map<Long, Long> systemThreads,
    long process) {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final OperatingSystemMXBean PROCESS =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
  // User time and system time each come in steps of 10 ms.
  private static final long ROUNDING_NANOS = 20_000_000;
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
    return new CpuSnapshot(nanos, relays, ended, readSystemThreads(), PROCESS.getProcessCpuTime());
  }

  /** Returns what the Java threads have used since, those that ended meanwhile included. */
  long nanosSince(CpuSnapshot start) {
    long live = growth(start.javaThreads, javaThreads, relays);
    if (endedThreads == start.endedThreads || systemThreads.isEmpty()) {
      return live;
    }
    long ended = process - start.process - growth(start.systemThreads, systemThreads, Set.of());
    // An older thread that ends has nearly always been idle, and the rounding of the process's time
    // would swamp a short turn. So such threads count only if they used more than that could
    // explain.
    long older =
        start.javaThreads.keySet().stream().filter(id -> !javaThreads.containsKey(id)).count();
    boolean someCameAndWent = endedThreads - start.endedThreads > older;
    return someCameAndWent || ended > ROUNDING_NANOS ? live + ended : live;
  }

  private static long growth(Map<Long, Long> before, Map<Long, Long> after, Set<Long> except) {
    return after.entrySet().stream()
        .filter(thread -> !except.contains(thread.getKey()))
        .mapToLong(thread -> thread.getValue() - before.getOrDefault(thread.getKey(), 0L))
        .sum();
  }

  private static Map<Long, Long> readSystemThreads() {
    Map<Long, Long> nanos = new HashMap<>();
    try (DirectoryStream<Path> threads = Files.newDirectoryStream(LIVE_THREADS)) {
      for (Path thread : threads) {
        long id = Long.parseLong(LIVE_THREADS.relativize(thread).toString());
        nanosOf(thread).ifPresent(used -> nanos.put(id, used));
      }
    } catch (IOException notLinux) {
      return Map.of();
    }
    return nanos;
  }

  private static OptionalLong nanosOf(Path thread) {
    try {
      String counters = Files.readString(thread.resolve("schedstat"));
      return OptionalLong.of(Long.parseLong(counters.substring(0, counters.indexOf(' '))));
    } catch (IOException endedJustNow) {
      return OptionalLong.empty();
    }
  }
}
