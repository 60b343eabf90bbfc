package dev.cistern.vector.pinecone.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class PacerTest {
  private final AtomicLong now = new AtomicLong(-5);
  private final Pacer pacer = new Pacer(5000, now::get);

  @Test
  void eachTurnFollowsTheWorkBookedBeforeIt() {
    assertThat(pacer.book(1000)).isZero();
    assertThat(pacer.book(500)).hasMillis(200);
    now.addAndGet(Duration.ofMillis(50).toNanos());
    assertThat(pacer.book(1)).hasMillis(250);
  }

  @Test
  void idleTimeIsNotSavedUpForABurst() {
    now.addAndGet(Duration.ofHours(1).toNanos());
    assertThat(pacer.book(1000)).isZero();
    assertThat(pacer.book(1000)).hasMillis(200);
  }
}
