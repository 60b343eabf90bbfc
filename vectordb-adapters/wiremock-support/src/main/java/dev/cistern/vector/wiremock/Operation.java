package dev.cistern.vector.wiremock;

import com.github.tomakehurst.wiremock.common.Urls;
import com.github.tomakehurst.wiremock.http.Request;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * One method on one path of an OpenAPI 3 document.
 *
 * @param schemas compiles the schema at a JSON pointer into the document
 */
record Operation(JsonNode document, String path, String method, Function<String, Schema> schemas) {
  private static final String JSON_SCHEMA = "/content/application~1json/schema";

  boolean serves(Request request) {
    if (!method.equalsIgnoreCase(request.getMethod().getName())) {
      return false;
    }
    String pattern = Pattern.quote(path).replaceAll("\\{[^}]+}", "\\\\E[^/]+\\\\Q");
    return URI.create(request.getUrl()).getRawPath().matches(pattern);
  }

  long pathVariables() {
    return path.chars().filter(character -> character == '{').count();
  }

  List<String> requestProblems(Request request) {
    List<String> problems = new ArrayList<>();
    Set<String> unknownQuery = new HashSet<>(Urls.splitQueryFromUrl(request.getUrl()).keySet());
    String bodySchema = pointer() + "/requestBody" + JSON_SCHEMA;
    boolean bodyRequired = document.at(pointer() + "/requestBody/required").asBoolean(false);
    for (String at : parameters()) {
      JsonNode parameter = document.at(at);
      String name = parameter.path("name").asString();
      boolean required = parameter.path("required").asBoolean(false);
      switch (parameter.path("in").asString()) {
        case "query" -> {
          if (!unknownQuery.remove(name) && required) {
            problems.add("the query parameter " + name + " is missing");
          }
        }
        case "header" -> {
          if (required && !request.containsHeader(name)) {
            problems.add("the header " + name + " is missing");
          }
        }
        default -> {}
      }
    }
    unknownQuery.forEach(name -> problems.add("the query parameter " + name + " is not described"));
    String body = request.getBodyAsString();
    if (body == null || body.isEmpty()) {
      if (bodyRequired) {
        problems.add("the body is missing");
      }
    } else {
      problems.addAll(bodyProblems("request", bodySchema, body));
    }
    return problems;
  }

  List<String> replyProblems(int status, String body) {
    for (String key : List.of(Integer.toString(status), status / 100 + "XX", "default")) {
      String reply = pointer() + "/responses/" + key;
      if (!document.at(reply).isMissingNode()) {
        String schema = resolve(reply) + JSON_SCHEMA;
        return document.at(schema).isMissingNode()
            ? List.of()
            : bodyProblems("reply", schema, body);
      }
    }
    return List.of("the reply status " + status + " is not described");
  }

  private List<String> bodyProblems(String side, String schema, String body) {
    if (document.at(schema).isMissingNode()) {
      return List.of("no " + side + " body is described");
    }
    try {
      return schemas.apply(schema).validate(body, InputFormat.JSON).stream()
          .map(error -> side + " " + error)
          .toList();
    } catch (JacksonException | UncheckedIOException e) {
      return List.of("the " + side + " is not JSON: " + e.getMessage());
    }
  }

  private List<String> parameters() {
    List<String> pointers = new ArrayList<>();
    for (String owner : List.of(pathPointer(), pointer())) {
      for (int i = 0; i < document.at(owner + "/parameters").size(); i++) {
        pointers.add(resolve(owner + "/parameters/" + i));
      }
    }
    return pointers;
  }

  private String resolve(String pointer) {
    return document.at(pointer).path("$ref").asString("#" + pointer).substring(1);
  }

  private String pathPointer() {
    return "/paths/" + path.replace("/", "~1");
  }

  private String pointer() {
    return pathPointer() + "/" + method;
  }
}
