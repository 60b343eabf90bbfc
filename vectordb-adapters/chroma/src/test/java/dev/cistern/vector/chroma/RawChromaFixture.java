package dev.cistern.vector.chroma;

import dev.cistern.vector.VectorStore;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a collection name of its own on a real server, and raw requests to fill it. */
abstract class RawChromaFixture {
  final String name = "raw-" + UUID.randomUUID();
  final VectorStore store = Chroma.builder(System.getProperty("cistern.it.url")).build();
  final RawChroma raw = new RawChroma(store);

  @AfterEach
  void drop() {
    try (store) {
      store.dropCollection(name);
    }
  }
}
