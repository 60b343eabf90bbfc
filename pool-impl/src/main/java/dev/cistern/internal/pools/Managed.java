package dev.cistern.internal.pools;

import static java.util.Objects.requireNonNull;

import dev.cistern.internal.control.Management;
import dev.cistern.pool.ManagedPool;
import dev.cistern.pool.PoolListener;
import dev.cistern.pool.PoolStats;
import java.util.concurrent.CompletableFuture;

/** The management methods of plain and keyed pools. */
public interface Managed<T> extends ManagedPool {
  Management<T> management();

  @Override
  default String name() {
    return management().subject.poolName;
  }

  @Override
  default String nameOf(Object key) {
    return management().subject.nameOf(requireNonNull(key, "key"));
  }

  @Override
  default int maxTotal() {
    return management().maxTotal();
  }

  @Override
  default PoolStats stats() {
    return management().stats();
  }

  @Override
  default void addListener(PoolListener listener) {
    management().addListener(listener);
  }

  @Override
  default void removeListener(PoolListener listener) {
    management().removeListener(listener);
  }

  @Override
  default void resize(int minIdle, int maxTotal) {
    management().resize(minIdle, maxTotal);
  }

  @Override
  default void clearIdle() {
    management().clearIdle();
  }

  @Override
  default void retireAll() {
    management().retireAll();
  }

  @Override
  default CompletableFuture<Void> shutdown() {
    return management().shutdown();
  }

  @Override
  default boolean isClosed() {
    return management().isClosed();
  }

  @Override
  default void close() {
    management().close();
  }
}
