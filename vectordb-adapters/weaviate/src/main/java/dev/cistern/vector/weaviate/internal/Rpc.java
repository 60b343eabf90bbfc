package dev.cistern.vector.weaviate.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import java.util.function.Consumer;

/**
 * The methods of Weaviate's gRPC service that the adapter calls. The server offers them on its REST
 * port by the Connect protocol: a plain POST of one protobuf message, answered by another, or by an
 * error as JSON. Connect also takes JSON messages, but those cost the server far more.
 *
 * <p>The field numbers in this package are those of the service's definition, {@code weaviate.v1}.
 */
enum Rpc {
  SEARCH("Search"),
  AGGREGATE("Aggregate"),
  BATCH_OBJECTS("BatchObjects"),
  BATCH_DELETE("BatchDelete");

  private static final String PROTOBUF = "application/proto";

  private final String method;

  Rpc(String method) {
    this.method = method;
  }

  <T> T call(Session session, Consumer<ProtoOut> request, ProtoIn.Value<T> reply) {
    return send(session, out -> out.raw(ProtoOut.encode(request)), reply);
  }

  <T> T send(Session session, Request.Body message, ProtoIn.Value<T> reply) {
    Request request =
        Request.post("v1", "grpc-web", "weaviate.v1.Weaviate", method)
            .header("Content-Type", PROTOBUF)
            .header("Connect-Protocol-Version", "1")
            .body(message);
    return session.send(
        this == SEARCH || this == AGGREGATE ? request.readOnly() : request,
        in -> {
          // An empty body is a valid message, so a proxy's blank page would pass for a success.
          if (!in.header("Content-Type").orElse("").startsWith(PROTOBUF)) {
            throw BackendException.badResponse("the reply is not protobuf");
          }
          return reply.read(new ProtoIn(in.bytes().readAllBytes()));
        });
  }
}
