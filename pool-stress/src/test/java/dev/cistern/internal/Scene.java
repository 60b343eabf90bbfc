package dev.cistern.internal;

import dev.cistern.internal.Ledger.Item;
import dev.cistern.internal.lending.LaneLender;
import dev.cistern.internal.pools.KeyedPool;
import dev.cistern.internal.pools.Managed;
import dev.cistern.internal.pools.PlainPool;
import dev.cistern.internal.runtime.Background;
import dev.cistern.pool.Lender;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PoolListener;
import dev.cistern.pool.PoolStats;
import dev.cistern.pool.Quota;
import dev.cistern.pool.Share;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A random pool, the parties that borrow from it, and what must be true of it at rest. Only one
 * thread manages it.
 */
final class Scene {
  enum Kind {
    PLAIN,
    KEYED,
    SHARED
  }

  final Kind kind;
  final PoolConfig config;
  final Mischief mischief;
  final Ledger ledger;
  final Managed<Item> pool;
  final List<Party> parties = new CopyOnWriteArrayList<>();

  /** Set just before the pool is shut down. */
  volatile boolean closing;

  /** Whether some loan was on the one-CAS path, so that a test can prove it got there. */
  volatile boolean sawUntimedLoan;

  /** An error inside the pool may cost it the count of one event. */
  private final boolean countsAreExact;

  private final Random random;
  private final PoolListener listener;
  private int maxTotal;

  /** Whether a new cap or reservation may have found more on loan than it leaves room for. */
  private boolean squeezed;

  Scene(
      Kind kind,
      Random random,
      PoolConfig config,
      Background.Factory backgrounds,
      boolean withAccidents) {
    countsAreExact = !withAccidents;
    InternalErrors.watch();
    boolean threaded = !(backgrounds instanceof ManualBackground);
    this.kind = kind;
    this.random = random;
    this.config = config;
    maxTotal = config.maxTotal();
    mischief = new Mischief(random.nextLong(), threaded);
    List<Ledger.Hooked> hooks = List.of(Ledger.Hooked.values());
    ledger =
        new Ledger(mischief, hooks.get(random.nextInt(hooks.size())), !threaded && !withAccidents);
    ledger.limit = maxTotal;
    ledger.maySeize = config.reclaimAfter().isPresent();
    listener = new UnreliableListener(random.nextBoolean());
    pool = kind == Kind.KEYED ? openKeyed(backgrounds) : openPlain(backgrounds);
    for (int i = 0; kind == Kind.SHARED && i < 3; i++) {
      openShare();
    }
  }

  private Managed<Item> openPlain(Background.Factory backgrounds) {
    PlainPool<Item> plain =
        PlainPool.open(ledger.factory("", Integer.MAX_VALUE), config, backgrounds);
    parties.add(new Party("", Quota.upTo(Integer.MAX_VALUE), () -> plain));
    return plain;
  }

  private Managed<Item> openKeyed(Background.Factory backgrounds) {
    Map<String, Quota> quotas = new TreeMap<>();
    int unreserved = maxTotal;
    for (int i = 2 + random.nextInt(4); i > 0; i--) {
      Quota quota = drawQuota(unreserved);
      unreserved -= quota.reserved();
      quotas.put("key" + i, quota);
    }
    KeyedPool<String, Item> keyed =
        KeyedPool.open(
            key -> ledger.factory(key, quotas.get(key).max()),
            config,
            Quota.upTo(1),
            new HashMap<>(quotas),
            backgrounds);
    quotas.forEach(
        (key, quota) -> {
          // A kept lender and a fresh one take different ways back to a forgotten key.
          Lender<Item> kept = keyed.forKey(key);
          parties.add(new Party(key, quota, () -> random.nextBoolean() ? kept : keyed.forKey(key)));
        });
    return keyed;
  }

  private Quota drawQuota(int unreserved) {
    int reserved = random.nextInt(3) == 0 ? random.nextInt(Math.min(2, unreserved) + 1) : 0;
    return Quota.of(reserved, Math.max(1, reserved + random.nextInt(maxTotal + 1)));
  }

  private int reserved() {
    return parties.stream().mapToInt(Party::reserved).sum();
  }

  private void openShare() {
    Quota quota = drawQuota(maxTotal - reserved());
    Share<Item> share = ((PlainPool<Item>) pool).share("tenant" + parties.size(), quota);
    parties.add(new Party(share.tenant(), quota, () -> share));
    squeezed = true;
  }

  Party anyParty(Random chooser) {
    Party party = parties.get(chooser.nextInt(parties.size()));
    return party.closed ? parties.get(chooser.nextInt(parties.size())) : party;
  }

  /** Calls one of the management methods. */
  void manage() {
    Accidents.whileManaging(this::manageAtRandom);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A warm-up may fail or be overtaken.
  private void manageAtRandom() {
    Party party = anyParty(random);
    switch (random.nextInt(10)) {
      case 0, 1 -> resize(1 + random.nextInt(config.maxTotal() + 2));
      case 2 -> pool.clearIdle();
      case 3 -> pool.retireAll();
      case 4 -> {
        pool.removeListener(listener);
        pool.addListener(listener);
      }
      case 5 -> pool.removeListener(listener);
      case 6 -> {
        int room = maxTotal - (kind == Kind.KEYED ? reserved() - party.reserved() : 0);
        int objects = random.nextInt(Math.min(room, party.quota.max()) + 1);
        CompletableFuture<Void> warmUp =
            pool.management().warmUp((LaneLender<Item>) party.lender.get(), objects);
        if (random.nextBoolean()) {
          warmUp.cancel(false);
        }
      }
      case 7 -> {
        if (party.lender.get() instanceof Share<Item> share && !party.closed && !closing) {
          party.closed = true;
          share.close();
          openShare();
        }
      }
      default -> party.lender.get().stats();
    }
  }

  private void resize(int newMaxTotal) {
    ledger.limit = Math.max(ledger.limit, newMaxTotal);
    try {
      pool.resize(Math.min(config.minIdle(), newMaxTotal), newMaxTotal);
      ledger.require(newMaxTotal >= reserved(), "Resized below the reservations");
      maxTotal = newMaxTotal;
      squeezed = true;
    } catch (IllegalArgumentException refused) {
      ledger.require(newMaxTotal < reserved(), "Refused a good resize");
    }
  }

  CompletableFuture<Void> shutdown() {
    closing = true;
    ledger.maySeize |= config.destroyLentOnShutdown();
    AtomicReference<CompletableFuture<Void>> done = new AtomicReference<>();
    Accidents.whileManaging(() -> done.set(pool.shutdown()));
    return done.get();
  }

  /** Says why the pool is not as it must be once its hooks have finished and nobody is acting. */
  Optional<String> unrest() {
    PoolStats stats = pool.stats();
    int held = 0;
    int waiting = 0;
    int committed = 0;
    for (Party party : parties) {
      held += party.held();
      waiting += party.waiting.get();
      committed += Math.max(party.held(), party.reserved());
    }
    String why = null;
    for (Party party : parties) {
      boolean room = party.held() < party.reserved() ? committed <= maxTotal : committed < maxTotal;
      if (party.waiting.get() > 0
          && (closing || party.closed || (room && party.held() < party.quota.max()))) {
        why = "'" + party.name + "' waits though it could be answered";
      }
    }
    if (stats.maxTotal() != maxTotal
        || stats.active() != held
        || stats.waiting() != waiting
        || stats.total() != ledger.places()
        || stats.total() != stats.active() + stats.idle()
        || (countsAreExact && stats.total() != stats.created() - stats.destroyed())) {
      why = "The counts are wrong: " + ledger.places() + " objects under a cap of " + maxTotal;
    } else if (committed > maxTotal && !squeezed) {
      why = "A reserved object is on loan to somebody else";
    } else if (committed <= maxTotal && stats.total() > maxTotal) {
      why = "A surplus object is idle";
    }
    if (why != null) {
      return Optional.of(why + "; " + stats + "; " + parties);
    }
    if (committed <= maxTotal) {
      squeezed = false;
      ledger.limit = maxTotal;
    }
    return Optional.empty();
  }

  private final class UnreliableListener implements PoolListener {
    private final boolean wantsLoans;

    UnreliableListener(boolean wantsLoans) {
      this.wantsLoans = wantsLoans;
    }

    @Override
    public boolean wantsLoanEvents() {
      return wantsLoans;
    }

    @Override
    public void onCreated(Object key, Duration took) {
      try {
        mischief.disturb();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
