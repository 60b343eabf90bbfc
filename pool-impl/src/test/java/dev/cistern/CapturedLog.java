package dev.cistern;

import static dev.cistern.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Collects what pools write to {@link System.Logger}, and keeps it off the console. */
final class CapturedLog extends Handler {
  private final Logger logger = Logger.getLogger("dev.cistern");
  private final Queue<LogRecord> records = new ConcurrentLinkedQueue<>();
  private final String poolName;

  CapturedLog(String poolName) {
    this.poolName = poolName;
  }

  void start() {
    logger.setUseParentHandlers(false);
    logger.setLevel(Level.ALL);
    logger.addHandler(this);
  }

  List<LogRecord> at(Level level) {
    return records.stream().filter(record -> record.getLevel().equals(level)).toList();
  }

  /** Waits for the record of an error that the pool has recovered from, and drops it. */
  void forgive(Class<? extends Error> error) {
    eventually(() -> assertThat(at(Level.SEVERE)).isNotEmpty());
    records.removeIf(record -> error.isInstance(record.getThrown()));
  }

  List<String> warnings() {
    return at(Level.WARNING).stream().map(LogRecord::getMessage).toList();
  }

  @Override
  public void publish(LogRecord record) {
    if (record.getMessage().contains("'" + poolName + "'")) {
      records.add(record);
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    logger.removeHandler(this);
  }
}
