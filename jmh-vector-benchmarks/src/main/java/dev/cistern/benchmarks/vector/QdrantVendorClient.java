package dev.cistern.benchmarks.vector;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Futures;
import dev.cistern.vector.spi.Reserved;
import io.grpc.DecompressorRegistry;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.qdrant.client.QdrantClient;
import io.qdrant.client.QdrantGrpcClient;
import io.qdrant.client.ValueFactory;
import io.qdrant.client.WithPayloadSelectorFactory;
import io.qdrant.client.grpc.Common.PointId;
import io.qdrant.client.grpc.JsonWithInt.Value;
import io.qdrant.client.grpc.Points.DenseVector;
import io.qdrant.client.grpc.Points.PointStruct;
import io.qdrant.client.grpc.Points.ScoredPoint;
import io.qdrant.client.grpc.Points.SearchPoints;
import io.qdrant.client.grpc.Points.Vector;
import io.qdrant.client.grpc.Points.Vectors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Qdrant's own client, over gRPC, with every setting that was found to make it faster. */
final class QdrantVendorClient implements Client {
  private final QdrantClient client;
  private final String collection;

  QdrantVendorClient(Endpoint endpoint) {
    client = connect(endpoint);
    collection = endpoint.collection();
  }

  static QdrantClient connect(Endpoint endpoint) {
    ManagedChannel channel =
        ManagedChannelBuilder.forAddress(endpoint.host(), endpoint.grpcPort())
            .usePlaintext()
            .directExecutor() // saves a hand-over between threads for each reply
            .disableRetry() // or each request is kept in a buffer
            .decompressorRegistry(DecompressorRegistry.emptyInstance()) // or replies are gzipped
            .build();
    return new QdrantClient(
        QdrantGrpcClient.newBuilder(
                channel, /* shutdownChannelOnClose= */ true, /* checkCompatibility= */ false)
            .build());
  }

  @Override
  public List<Hit> search(float[] vector) {
    // The server answers this older call faster than the same search made as a query.
    SearchPoints.Builder search =
        SearchPoints.newBuilder()
            .setCollectionName(collection)
            .setLimit(LIMIT)
            .setWithPayload(WithPayloadSelectorFactory.enable(true));
    for (float value : vector) {
      search.addVector(value);
    }
    List<Hit> hits = new ArrayList<>(LIMIT);
    for (ScoredPoint point :
        requireNonNull(Futures.getUnchecked(client.searchAsync(search.build())))) {
      Map<String, Object> fields = new HashMap<>();
      point.getPayloadMap().forEach((name, value) -> fields.put(name, fromPayload(value)));
      String text = (String) fields.remove(Reserved.TEXT);
      hits.add(new Hit(point.getId().getUuid(), point.getScore(), text, fields));
    }
    return hits;
  }

  @Override
  public Hit closest(float[] vector) {
    return search(vector).get(0);
  }

  @Override
  public void load(Corpus corpus, int first, int count) {
    List<PointStruct> points = new ArrayList<>(count);
    for (int i = first; i < first + count; i++) {
      Vector vector = Vector.newBuilder().setDense(dense(corpus.vector(i))).build();
      PointStruct.Builder point =
          PointStruct.newBuilder()
              .setId(PointId.newBuilder().setUuid(corpus.idOf(i)))
              .setVectors(Vectors.newBuilder().setVector(vector))
              .putPayload(Reserved.TEXT, ValueFactory.value(corpus.text(i)));
      Corpus.metadata(i).forEach((name, value) -> point.putPayload(name, toPayload(value)));
      points.add(point.build());
    }
    Futures.getUnchecked(client.upsertAsync(collection, points)); // this form sets wait=true
  }

  @Override
  public void close() {
    client.close();
  }

  /** The client's own factories box each float. */
  private static DenseVector dense(float[] vector) {
    DenseVector.Builder dense = DenseVector.newBuilder();
    for (float value : vector) {
      dense.addData(value);
    }
    return dense.build();
  }

  private static Value toPayload(Object value) {
    if (value instanceof Long whole) {
      return ValueFactory.value(whole);
    }
    return value instanceof Double real
        ? ValueFactory.value(real)
        : ValueFactory.value((String) value);
  }

  private static Object fromPayload(Value value) {
    return switch (value.getKindCase()) {
      case INTEGER_VALUE -> value.getIntegerValue();
      case DOUBLE_VALUE -> value.getDoubleValue();
      default -> value.getStringValue();
    };
  }
}
