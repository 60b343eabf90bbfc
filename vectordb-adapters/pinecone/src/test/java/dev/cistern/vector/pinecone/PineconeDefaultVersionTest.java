package dev.cistern.vector.pinecone;

import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static dev.cistern.vector.wiremock.Json.json;
import static dev.cistern.vector.wiremock.Json.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Metric;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import java.util.OptionalInt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The control plane of API version 2026-07, which describes an index by a schema of fields. */
class PineconeDefaultVersionTest extends MockedPinecone {
  private static final String MANAGED =
      "{'deployment_type':'managed','cloud':'aws','region':'us-east-1'}";
  private static final String DENSE = "{'type':'dense_vector','dimension':2,'metric':'euclidean'}";
  private static final String SPARSE = "'_sparse_values':{'type':'sparse_vector'}";
  private static final String VECTORS = "'_values':" + DENSE + "," + SPARSE;
  private static final CollectionInfo INFO =
      new CollectionInfo("docs", OptionalInt.of(2), Metric.EUCLIDEAN);

  @BeforeEach
  void useTheDefaultVersion() {
    MOCK.skipValidation(); // its description is that of 2026-04
    store.close();
    store = builderWithDefaultVersion().build();
  }

  @Test
  void createsAnIndexThatTheApiForVectorsServes() {
    MOCK.stubFor(post("/indexes").willReturn(reply(201, described(VECTORS, MANAGED))));

    assertThat(store.createCollection("docs", 2, Metric.EUCLIDEAN).info()).isEqualTo(INFO);

    String schema = "{'fields':{'_values':" + DENSE + "}}";
    assertThat(bodies("/indexes"))
        .containsExactly(
            json("{'name':'docs','schema':" + schema + ",'deployment':" + MANAGED + "}"));
    assertThat(requests("/indexes"))
        .map(request -> request.getHeader("X-Pinecone-Api-Version"))
        .containsOnly("2026-07");
  }

  @Test
  void opensAnIndexWithAnEmbeddingModel() {
    String text = "'body':{'type':'semantic_text','model':'m','dimension':2,'metric':'euclidean'}";
    assertThat(open(text, MANAGED).info()).isEqualTo(INFO);
  }

  @Test
  void refusesIndexesOfDocumentsAndOfSparseVectors() {
    assertThatThrownBy(() -> open("'embedding':" + DENSE, MANAGED))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContaining("documents");
    assertThatThrownBy(() -> open(SPARSE, MANAGED))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContaining("dense");
  }

  @Test
  void onlyASchemaThatListsMetadataLimitsFilters() {
    stub("/vectors/delete", reply(200, "{}"));
    open(VECTORS, MANAGED).deleteWhere(Filter.ne("owner", "me"));

    VectorCollection limited = open(VECTORS + ",'genre':{'filterable':true}", MANAGED);
    limited.deleteWhere(Filter.ne("genre", "drama"));
    assertThatThrownBy(() -> limited.deleteWhere(Filter.ne("owner", "me")))
        .isInstanceOf(UnsupportedFeatureException.class);
    assertThat(bodies("/vectors/delete")).hasSize(2);
  }

  @Test
  void knowsPods() {
    String pod = "{'deployment_type':'pod','environment':'us-east-1-aws','pod_type':'p1.x1'}";
    assertThatThrownBy(() -> open(VECTORS, pod).scan().toList()).hasMessageContaining("pod-based");
  }

  private VectorCollection open(String fields, String deployment) {
    stub(DOCS, reply(200, described(fields, deployment)));
    return store.collection("docs");
  }

  private static String described(String fields, String deployment) {
    return "{'name':'docs','host':'localhost:"
        + MOCK.server().port()
        + "','status':{'ready':true,'state':'Ready'},'deletion_protection':'disabled',"
        + ("'deployment':" + deployment + ",'schema':{'fields':{" + fields + "}}}");
  }
}
