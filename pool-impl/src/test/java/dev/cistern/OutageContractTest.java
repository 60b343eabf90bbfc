package dev.cistern;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.pool.ObjectCreationException;
import dev.cistern.pool.Outage;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What waiters get while the factory is failing, under each {@link Outage}. */
class OutageContractTest extends Contract {
  private List<Borrow> queueBehindAFailingFactory() {
    Gate make = factory.gateAlways(Hook.MAKE);
    List<Borrow> waiters = Stream.generate(this::queue).limit(6).toList();
    make.openAndThrow(boom);
    return waiters;
  }

  @Test
  void byDefaultAllFailTogetherIfThereIsNoObject() {
    openEmpty(1);
    assertThat(queueBehindAFailingFactory())
        .extracting(Borrow::failure)
        .hasOnlyElementsOfType(ObjectCreationException.class);
    assertThat(factory.calls(Hook.MAKE)).isEqualTo(2);
  }

  @Test
  void failFailsThemAllWhileAnObjectIsOnLoan() {
    config.outage(Outage.FAIL);
    openEmpty(2);
    take();
    assertThat(queueBehindAFailingFactory())
        .allSatisfy(waiter -> assertThat(waiter.failure()).cause().isSameAs(boom));
  }

  @Test
  void waitRidesItOut() {
    config.outage(Outage.WAIT);
    openEmpty(1);
    List<Borrow> waiters = queueBehindAFailingFactory();
    pass(ofSeconds(1), BACK_OFF);
    assertThat(lender.stats().waiting()).isEqualTo(waiters.size());
    factory.heal();
    advance(BACK_OFF);
    waiters.forEach(waiter -> waiter.lease().close());
  }

  @Test
  void quickRefusalsDoNotFailThoseThatASlowMakeWillServe() {
    config.maxConcurrentCreations(2);
    openEmpty(2);
    Gate accepted = factory.gateOnce(Hook.MAKE);
    Borrow first = queue();
    accepted.awaitArrival();
    List<Borrow> others = queueBehindAFailingFactory();
    assertThat(List.of(first, others.get(0)))
        .extracting(Borrow::failure)
        .hasOnlyElementsOfType(ObjectCreationException.class);
    accepted.open();
    others.stream().skip(1).forEach(waiter -> waiter.lease().close());
  }
}
