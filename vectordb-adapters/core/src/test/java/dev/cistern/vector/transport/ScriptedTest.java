package dev.cistern.vector.transport;

import dev.cistern.vector.VectorStore;
import dev.cistern.vector.VectorStoreBuilder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A scripted node, and whatever else a test opens, closed in reverse order afterwards. */
abstract class ScriptedTest {
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  final ScriptedNode node = closing(new ScriptedNode());

  final <T extends AutoCloseable> T closing(T resource) {
    opened.push(resource);
    return resource;
  }

  static StubStore builder(ScriptedNode... nodes) {
    return new StubStore(Stream.of(nodes).map(ScriptedNode::url).toArray(String[]::new))
        .retryDelay(Duration.ofMillis(1));
  }

  /** Returns a store that has a socket open to each node. */
  final VectorStore connected(VectorStoreBuilder<?> builder) {
    VectorStore store = closing(builder.build());
    store.warmUp(1).join();
    return store;
  }

  /**
   * Repeats an action until a condition holds. The test's timeout ends it if that never happens.
   */
  static void repeatUntil(Supplier<Boolean> condition, Runnable action)
      throws InterruptedException {
    while (!condition.get()) {
      action.run();
      Thread.sleep(5);
    }
  }

  @AfterEach
  final void closeAll() throws Exception {
    for (AutoCloseable resource : opened) {
      resource.close();
    }
  }
}
