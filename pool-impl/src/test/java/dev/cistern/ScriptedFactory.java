package dev.cistern;

import dev.cistern.pool.PooledObjectFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A factory whose hooks do what a test tells them, and which notes every misuse of an object. */
final class ScriptedFactory {
  /** What a hook does before its usual work. */
  interface Step {
    void run() throws Exception;
  }

  final List<Thing> made = Collections.synchronizedList(new ArrayList<>());
  final List<String> violations = new CopyOnWriteArrayList<>();

  /** Whether activation and passivation are overridden, which rules out the one-CAS path. */
  boolean hasLoanHooks = true;

  /** Whether the settings let the pool destroy an object under its holder. */
  volatile boolean mayDestroyLent;

  volatile Runnable onAbort = () -> {};

  private final Map<Hook, Script> scripts = new EnumMap<>(Hook.class);
  private final List<Gate> gates = new CopyOnWriteArrayList<>();
  private final AtomicInteger ids = new AtomicInteger();
  private final AtomicInteger live = new AtomicInteger();
  private final AtomicInteger peak = new AtomicInteger();
  private final AtomicInteger destroyed = new AtomicInteger();

  private static final class Script {
    final Queue<Step> next = new ConcurrentLinkedQueue<>();
    final AtomicInteger calls = new AtomicInteger();
    volatile Step otherwise = () -> {};
    volatile Thread lastThread;
    volatile String lastThreadName;
  }

  ScriptedFactory() {
    for (Hook hook : Hook.values()) {
      scripts.put(hook, new Script());
    }
  }

  static Step throwing(Throwable failure) {
    return () -> {
      if (failure instanceof Error error) {
        throw error;
      }
      throw (Exception) failure;
    };
  }

  /** Scripts the next call of a hook that has no step of its own yet. */
  void once(Hook hook, Step step) {
    scripts.get(hook).next.add(step);
  }

  void always(Hook hook, Step step) {
    scripts.get(hook).otherwise = step;
  }

  void failOnce(Hook hook, Throwable failure) {
    once(hook, throwing(failure));
  }

  void failAlways(Hook hook, Throwable failure) {
    always(hook, throwing(failure));
  }

  Gate gateOnce(Hook hook) {
    Gate gate = newGate();
    once(hook, gate);
    return gate;
  }

  Gate gateAlways(Hook hook) {
    Gate gate = newGate();
    always(hook, gate);
    return gate;
  }

  /** Returns a gate that {@link #heal} opens. */
  Gate newGate() {
    Gate gate = new Gate();
    gates.add(gate);
    return gate;
  }

  /** Drops every script and opens every gate. */
  void heal() {
    for (Script script : scripts.values()) {
      script.next.clear();
      script.otherwise = () -> {};
    }
    gates.forEach(Gate::open);
  }

  /** Starts the counts of calls, and each object's list of them, afresh. */
  void forgetCalls() {
    scripts.values().forEach(script -> script.calls.set(0));
    List.copyOf(made).forEach(thing -> thing.hooks.clear());
  }

  int calls(Hook hook) {
    return scripts.get(hook).calls.get();
  }

  String lastThreadName(Hook hook) {
    return scripts.get(hook).lastThreadName;
  }

  Thread lastThread(Hook hook) {
    return scripts.get(hook).lastThread;
  }

  int destroyed() {
    return destroyed.get();
  }

  /** Returns the most objects that were ever alive, being made or being destroyed at once. */
  int peak() {
    return peak.get();
  }

  PooledObjectFactory<Thing> forKey(String key) {
    return hasLoanHooks ? new WithLoanHooks(key) : new WithoutLoanHooks(key);
  }

  private void play(Hook hook) throws Exception {
    Script script = scripts.get(hook);
    Step step = script.next.poll();
    Step chosen = step != null ? step : script.otherwise;
    script.lastThread = Thread.currentThread();
    script.lastThreadName = Thread.currentThread().getName();
    script.calls.incrementAndGet();
    chosen.run();
  }

  private void play(Hook hook, Thing thing) throws Exception {
    Object user = thing.user.compareAndExchange(null, hook);
    if (thing.destroyed || (user != null && !(hook == Hook.DESTROY && mayDestroyLent))) {
      violations.add(
          hook
              + " ran on "
              + thing
              + ", which was "
              + (thing.destroyed ? "destroyed" : "in use by " + user));
    }
    thing.hooks.add(hook);
    try {
      play(hook);
    } finally {
      thing.user.compareAndSet(hook, null);
    }
  }

  private class WithoutLoanHooks implements PooledObjectFactory<Thing> {
    private final String key;

    WithoutLoanHooks(String key) {
      this.key = key;
    }

    @Override
    public Thing makeObject() throws Exception {
      peak.accumulateAndGet(live.incrementAndGet(), Math::max);
      try {
        play(Hook.MAKE);
      } catch (Exception | Error failure) {
        live.decrementAndGet();
        throw failure;
      }
      Thing thing = new Thing(ids.incrementAndGet(), key);
      thing.hooks.add(Hook.MAKE);
      made.add(thing);
      return thing;
    }

    @Override
    public boolean validateObject(Thing thing) throws Exception {
      play(Hook.VALIDATE, thing);
      return !thing.broken;
    }

    @Override
    public void destroyObject(Thing thing) throws Exception {
      try {
        play(Hook.DESTROY, thing);
      } finally {
        thing.destroyed = true;
        live.decrementAndGet();
        destroyed.incrementAndGet();
      }
    }

    @Override
    public void abortObject(Thing thing) {
      onAbort.run();
    }

    @Override
    public boolean isReusableAfter(Throwable failure) {
      return failure instanceof Harmless;
    }
  }

  private final class WithLoanHooks extends WithoutLoanHooks {
    WithLoanHooks(String key) {
      super(key);
    }

    @Override
    public void activateObject(Thing thing) throws Exception {
      play(Hook.ACTIVATE, thing);
    }

    @Override
    public void passivateObject(Thing thing) throws Exception {
      play(Hook.PASSIVATE, thing);
    }
  }

  /** A failure after which the factory lets an object be used again. */
  static final class Harmless extends Exception {
    private static final long serialVersionUID = 1L;
  }
}
