package dev.cistern.vector.wiremock;

import com.github.tomakehurst.wiremock.http.Request;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The operations of a vendor's API, read from OpenAPI 3 files in YAML. */
final class ApiDescription {
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_4,
          registry ->
              registry.schemaRegistryConfig(
                  SchemaRegistryConfig.builder().preloadSchema(false).build()));

  private final List<Operation> operations = new ArrayList<>();

  ApiDescription(List<Path> files) {
    for (Path file : files) {
      JsonNode document = new YAMLMapper().readTree(file);
      Function<String, Schema> schemas = schemasOf(document);
      for (Map.Entry<String, JsonNode> path : document.path("paths").properties()) {
        for (String method : path.getValue().propertyNames()) {
          operations.add(new Operation(document, path.getKey(), method, schemas));
        }
      }
    }
    // A literal path wins over a template that also fits.
    operations.sort(Comparator.comparingLong(Operation::pathVariables));
  }

  Optional<Operation> operationFor(Request request) {
    return operations.stream().filter(operation -> operation.serves(request)).findFirst();
  }

  /** Compiles each schema on first use: a test needs a handful of the hundreds in a document. */
  private static Function<String, Schema> schemasOf(JsonNode document) {
    StrictSchemas strict = new StrictSchemas(document);
    Map<String, Schema> compiled = new HashMap<>();
    Function<String, Schema> compile =
        pointer -> {
          strict.tighten("#" + pointer);
          ObjectNode root = JsonMapper.shared().createObjectNode();
          root.setAll((ObjectNode) document.at(pointer));
          root.set("components", document.get("components"));
          return REGISTRY.getSchema(root);
        };
    return pointer -> compiled.computeIfAbsent(pointer, compile);
  }
}
