package dev.cistern.bench.strategy;

import dev.cistern.pool.PooledObjectFactory;

/** A factory whose only hook is validation, so that its pool has to know how long objects idle. */
final class Validator implements PooledObjectFactory<Item> {
  @Override
  public Item makeObject() {
    return new Item();
  }

  @Override
  public boolean validateObject(Item item) {
    return true;
  }
}
