package dev.cistern.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.dbcp2.ConnectionFactory;
import org.apache.commons.dbcp2.PoolableConnection;
import org.apache.commons.dbcp2.PoolableConnectionFactory;
import org.apache.commons.dbcp2.Utils;
import org.apache.commons.pool2.DestroyMode;
import org.apache.commons.pool2.ObjectPool;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;

/** DBCP2's connection factory, with a fuller reset between loans. */
final class ConnectionHooks extends PoolableConnectionFactory {
  /** Readies a connection that the driver has just opened. */
  @FunctionalInterface
  interface SetUp {
    void apply(Connection connection) throws SQLException;
  }

  /** Spares each loan two clock reads, for times that no hook asks for. */
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // They touch no state.
  private static final class Untimed extends DefaultPooledObject<PoolableConnection> {
    Untimed(PoolableConnection connection) {
      super(connection);
    }

    @Override
    public boolean allocate() {
      return true;
    }

    @Override
    public boolean deallocate() {
      return true;
    }
  }

  // A connection needs its pool, and the pool may start making them before its constructor returns.
  private final CompletableFuture<ObjectPool<PoolableConnection>> pool = new CompletableFuture<>();
  private final SetUp setUp;

  ConnectionHooks(ConnectionFactory driver, SetUp setUp) {
    super(driver, null);
    this.setUp = setUp;
    // DBCP2 skips the rollback on a read-only connection, which is only a hint to many drivers,
    // and then commits by switching auto-commit on. passivateObject always rolls back.
    setRollbackOnReturn(false);
  }

  void attach(ObjectPool<PoolableConnection> owner) {
    pool.complete(owner);
  }

  @Override
  public PooledObject<PoolableConnection> makeObject() throws SQLException {
    Connection connection = getConnectionFactory().createConnection();
    try {
      // So that no later rollback undoes the set-up.
      connection.setAutoCommit(true);
      initializeConnection(connection);
      setUp.apply(connection);
      return new Untimed(new ResettableConnection(connection, pool.join()));
    } catch (SQLException | RuntimeException failure) {
      Utils.closeQuietly((AutoCloseable) connection);
      throw failure;
    }
  }

  @Override
  public void passivateObject(PooledObject<PoolableConnection> pooled) throws SQLException {
    ResettableConnection connection = (ResettableConnection) pooled.getObject();
    if (connection.isBroken()) {
      throw new SQLException("The connection was aborted or lost its server");
    }
    if (!connection.getAutoCommit()) {
      connection.rollback();
    }
    super.passivateObject(pooled);
    connection.restoreSettings();
  }

  @Override
  public void destroyObject(PooledObject<PoolableConnection> pooled, DestroyMode mode)
      throws SQLException {
    Connection connection = pooled.getObject().getInnermostDelegateInternal();
    try {
      if (mode == DestroyMode.ABANDONED) {
        // No rollback: the holder is still at work, and could commit the second half alone.
        connection.abort(Runnable::run);
      } else if (!connection.isClosed() && !connection.getAutoCommit()) {
        // Some drivers commit an open transaction on close.
        connection.rollback();
      }
    } finally {
      // Also after an abort, which some drivers ignore.
      pooled.getObject().reallyClose();
    }
  }
}
