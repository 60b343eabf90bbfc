package dev.cistern.vector.wiremock;

import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.jsonResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VendorMockTest {
  @RegisterExtension
  static final VendorMock MOCK =
      new VendorMock(new ApiDescription(List.of(Path.of("src/test/resources/shelf.yaml"))), null);

  @AfterEach
  void forgetTheFaultsMadeOnPurpose() {
    MOCK.reset();
  }

  @Test
  void describedTrafficPasses() throws IOException {
    MOCK.stubFor(any(anyUrl()).willReturn(okJson("{\"count\":1}")));
    send("PUT", "/shelves/a%2Fb?wait=true", "{'books':['x'],'label':null,'above':{'above':{}}}");
    assertThat(MOCK.problems()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          /shelves/a     | {'books':[1]}           | 200 | {'count':1}   | /books/0
          /shelves/a     | {'boks':[]}             | 200 | {'count':1}   | boks
          /shelves/a     | {'books':['a','b','c']} | 200 | {'count':1}   | must have at most
          /shelves/a     | {'wood':'elm'}          | 200 | {'count':1}   | /wood
          /shelves/a     | {'above':{'wood':7}}    | 200 | {'count':1}   | /above
          /shelves/a     | {'books':               | 200 | {'count':1}   | not JSON
          /shelves/a     | ``                      | 200 | {'count':1}   | body is missing
          /shelves/a?w=1 | {}                      | 200 | {'count':1}   | parameter w
          /shelves/a/b   | {}                      | 200 | {'count':1}   | no such operation
          /shelves/a     | {}                      | 200 | {'count':'1'} | reply /count
          /shelves/a     | {}                      | 418 | {}            | status 418
          """)
  void undescribedTrafficFailsTheTest(
      String url, String request, int status, String reply, String problem) throws IOException {
    MOCK.stubFor(any(anyUrl()).willReturn(jsonResponse(json(reply), status)));
    send("PUT", url, request);
    assertThatThrownBy(() -> MOCK.afterEach(null)).hasMessageContaining(problem);
  }

  @Test
  void requestWithoutAStubFailsTheTest() throws IOException {
    send("PUT", "/shelves/a", "{}");
    assertThat(MOCK.problems()).singleElement().asString().contains("no stub matches");
  }

  @Test
  void computedRepliesAreValidatedUnlessAllowed() throws IOException {
    MOCK.answer(any(anyUrl()), request -> okJson(request.getBodyAsString()));
    send("PUT", "/shelves/a", "{'wood':'oak'}");
    assertThat(MOCK.problems()).anyMatch(problem -> problem.contains("wood"));
    MOCK.allowUndescribedReplies();
    assertThat(MOCK.problems()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          PINECONE | /query | {'topK':1} | {'topK':10001} | {'matches':[]}
          """)
  void vendorsDescriptionsTellRightFromWrong(
      VendorApi api, String url, String right, String wrong, String reply) throws IOException {
    assumeTrue(api.description().isPresent(), api::whySkipped);
    VendorMock vendor = VendorMock.of(api);
    vendor.stubFor(any(anyUrl()).willReturn(okJson(json(reply))));
    send("POST", url, right);
    assertThat(vendor.problems()).isEmpty();
    send("POST", url, wrong);
    assertThat(vendor.problems()).isNotEmpty();
  }

  private static void send(String method, String url, String body) throws IOException {
    var connection = (HttpURLConnection) URI.create(MOCK.url() + url).toURL().openConnection();
    connection.setRequestMethod(method);
    connection.setRequestProperty("Content-Type", "application/json");
    connection.setRequestProperty("Version", "1");
    connection.setRequestProperty("X-Pinecone-Api-Version", "2026-04");
    connection.setDoOutput(true);
    connection.getOutputStream().write(json(body).getBytes(UTF_8));
    assertThat(connection.getResponseCode()).isPositive();
    connection.disconnect();
  }

  private static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }
}
