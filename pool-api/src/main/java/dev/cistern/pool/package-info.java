/**
 * The contract of the Cistern object pool. Start at {@link dev.cistern.pool.ObjectPool}, and at
 * {@link dev.cistern.pool.PoolConfig}, which lists the settings.
 */
@NullMarked
package dev.cistern.pool;

import org.jspecify.annotations.NullMarked;
