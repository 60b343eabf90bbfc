package dev.cistern.internal.control;

import static java.util.Objects.requireNonNull;

import dev.cistern.internal.lending.Lane;
import dev.cistern.internal.lending.Loans;
import dev.cistern.internal.observe.Events;
import dev.cistern.internal.observe.Refusals;
import dev.cistern.pool.Quota;
import dev.cistern.pool.Share;
import java.util.function.Function;

/** Opens and closes tenants' shares of a plain pool. */
record Shares<T>(
    Inventory<T> inventory,
    Worklist<T> worklist,
    Queues<T> queues,
    Seating<T> seating,
    Loans<T> loans,
    Events events) {

  /** Returns the open share of that name, whatever its quota, or else a new one. */
  Share<T> open(Source<T> source, String name, Quota quota, Function<Lane<T>, Share<T>> handles) {
    if (inventory.closing) {
      throw Refusals.closed(source.subject).get();
    }
    Tenant<T> tenant = inventory.sharesByName.get(name);
    if (tenant == null) {
      source.tenantBudget.checkCovers(source.tenantBudget.cap, quota.reserved());
      tenant =
          new Tenant<>(source, source.subject.forTenant(name), quota, quota.max(), loans, worklist);
      tenant.handle = handles.apply(tenant.lane);
      inventory.sharesByName.put(name, tenant);
    }
    if (!source.tenants.contains(tenant)) {
      source.tenants.add(tenant);
      tenant.account.enrol();
      worklist.review(tenant);
    }
    return requireNonNull(tenant.handle);
  }

  void close(String name, Tenant<T> tenant) {
    if (inventory.sharesByName.get(name) != tenant) {
      return;
    }
    tenant.closed = true;
    tenant.account.dropReservation();
    queues.refuseAll(tenant, Refusals.closed(tenant.lane.subject));
    for (Place<T> place : tenant.places) {
      if (requireNonNull(place.slot()).recall()) {
        worklist.route(place);
      }
    }
    seating.dropIfDone(tenant);
    worklist.review(tenant);
    inventory.sharesByName.remove(name);
    events.keyRemoved(name);
  }
}
