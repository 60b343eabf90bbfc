package dev.cistern.internal;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Catches the errors that the engine logs and survives, and mutes the expected warnings. */
final class InternalErrors extends Handler {
  // Kept here because the log manager holds loggers weakly.
  private static final Logger LOG = Logger.getLogger("dev.cistern");
  private static final Queue<LogRecord> ERRORS = new ConcurrentLinkedQueue<>();

  static {
    LOG.setUseParentHandlers(false);
    LOG.setLevel(Level.SEVERE);
    LOG.addHandler(new InternalErrors());
  }

  private InternalErrors() {}

  /** Starts watching afresh. */
  static void watch() {
    ERRORS.clear();
  }

  static void assertNone() {
    LogRecord error = ERRORS.peek();
    if (error != null) {
      throw new AssertionError(error.getMessage(), error.getThrown());
    }
  }

  @Override
  public void publish(LogRecord error) {
    if (!Mischief.isPlantedError(error.getThrown())) {
      ERRORS.add(error);
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
