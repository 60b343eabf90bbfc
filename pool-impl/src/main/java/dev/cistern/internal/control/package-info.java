/**
 * The coordinator: queues, quotas, timers, and the decisions to make, validate and destroy.
 *
 * <p>This is ordinary sequential code. It runs only as commands of one {@code CommandRunner}, and
 * never runs a hook, listener or callback. Other packages get in through {@code Coordinator} and
 * {@code Management} alone, which post commands; everything else is hidden from them.
 *
 * <p>The state is a tree. The {@code Inventory} has a {@code Source} for each factory. A source has
 * a {@code Place} for each object and a {@code Tenant} for each group of borrowers, and a tenant
 * has a {@code Ticket} for each waiter. A command changes the tree and notes on the {@code
 * Worklist} what it touched. The {@code Dispatcher} then works through that list, until nobody
 * waits for an object that they could have.
 *
 * <p>The parts that work on the tree have no state of their own. Each is a record of the parts that
 * it uses, and {@code Coordinator} builds them in order, so none can depend on one above it.
 *
 * <p>A command can be cut short by an error at any call or allocation. Two rules make that
 * harmless. The tree is held in {@code Chain}s and single fields, which cannot be half changed;
 * every count, set and timer is derived from it, and {@code Repair} rebuilds them. And each command
 * first looks at the tree to see what is left to do, so that it can be run again.
 */
@NullMarked
package dev.cistern.internal.control;

import org.jspecify.annotations.NullMarked;
