package dev.cistern.vector.transport;

import static dev.cistern.vector.transport.ScriptedNode.reply;

import dev.cistern.vector.Capabilities;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Metric;
import dev.cistern.vector.VectorStoreBuilder;
import dev.cistern.vector.spi.Backend;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.ErrorReply;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Builds stores on the smallest backend: listing is its read, and dropping its write. */
final class StubStore extends VectorStoreBuilder<StubStore> {
  private Function<Session, List<String>> list =
      session ->
          session.send(
              Request.post("list").body(out -> out.value("all")),
              in -> in.nextList(JsonIn::nextString));
  private Consumer<Session> drop = session -> session.send(write("drop"));

  StubStore(String... urls) {
    super("stub", urls);
  }

  static Request write(String path) {
    return Request.post(path).body(out -> out.value(path));
  }

  StubStore onList(Function<Session, List<String>> list) {
    this.list = list;
    return this;
  }

  StubStore onDrop(Consumer<Session> drop) {
    this.drop = drop;
    return this;
  }

  @Override
  protected Backend backend(Map<String, String> options) {
    return new Backend() {
      @Override
      public String name() {
        return "stub";
      }

      @Override
      public Capabilities capabilities() {
        return new Capabilities(Set.of(), 2, 2, List.of());
      }

      @Override
      public Request probe() {
        return Request.get();
      }

      @Override
      public boolean deniesOnlyTheProbe(ErrorReply reply) {
        return reply.message().equals("no permission");
      }

      @Override
      public BackendCollection<?> create(
          Session session, String name, int dimension, Metric metric) {
        session.send(write("create").notRepeatable());
        throw BackendException.unsupported("the stub has no collections");
      }

      @Override
      public Optional<BackendCollection<?>> open(Session session, String name, FieldNames fields) {
        return Optional.empty();
      }

      @Override
      public List<String> list(Session session) {
        return list.apply(session);
      }

      @Override
      public void drop(Session session, String name) {
        drop.accept(session);
      }
    };
  }
}
