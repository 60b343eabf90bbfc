package dev.cistern.vector.wiremock;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.http.Request;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * A request and the reply that a real server gave it: one line of a recording.
 *
 * @param request the method, URL, credentials and body, by which a replay finds the reply
 * @param reply the body as text, or as {@code base64:} and its bytes
 */
record Exchange(String request, int status, Map<String, String> headers, String reply) {
  private static final String BINARY = "base64:";
  private static final JsonMapper SORTED =
      JsonMapper.builder().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS).build();

  Exchange {
    headers = new TreeMap<>(headers);
  }

  /** Returns a request in one spelling, whatever the order of its JSON members. */
  static String describe(Request request) {
    StringBuilder text = new StringBuilder(request.getMethod() + " " + request.getUrl());
    for (String name : RecordedServer.KEY_HEADERS) {
      if (request.containsHeader(name)) {
        text.append(" [").append(request.getHeader(name)).append(']');
      }
    }
    byte[] body = request.getBody();
    if (body.length > 0) {
      boolean json = "application/json".equals(request.getHeader("Content-Type"));
      text.append(' ')
          .append(
              json
                  ? SORTED.writeValueAsString(SORTED.readValue(body, Object.class))
                  : asText(body));
    }
    return text.toString();
  }

  static String asText(byte[] body) {
    String text = new String(body, UTF_8);
    return Arrays.equals(text.getBytes(UTF_8), body) && !text.startsWith(BINARY)
        ? text
        : BINARY + Base64.getEncoder().encodeToString(body);
  }

  ResponseDefinitionBuilder asResponse() {
    ResponseDefinitionBuilder response = WireMock.status(status);
    headers.forEach(response::withHeader);
    return response.withBody(
        reply.startsWith(BINARY)
            ? Base64.getDecoder().decode(reply.substring(BINARY.length()))
            : reply.getBytes(UTF_8));
  }
}
