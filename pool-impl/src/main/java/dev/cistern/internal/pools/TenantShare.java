package dev.cistern.internal.pools;

import dev.cistern.internal.control.Management;
import dev.cistern.internal.lending.Lane;
import dev.cistern.pool.Quota;
import dev.cistern.pool.Share;

/** A tenant's share of a plain pool. */
final class TenantShare<T> extends KeyLender<T> implements Share<T> {
  private final String tenant;
  private final Quota quota;

  TenantShare(Lane<T> lane, Management<T> management, String tenant, Quota quota) {
    super(lane, management);
    this.tenant = tenant;
    this.quota = quota;
  }

  @Override
  public String tenant() {
    return tenant;
  }

  @Override
  public Quota quota() {
    return quota;
  }

  @Override
  public void close() {
    management.closeShare(tenant, lane);
  }
}
