package dev.cistern.vector.wiremock;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The vendors whose API descriptions are exact enough to validate against. The descriptions are not
 * part of this project: {@value #FOLDER_VARIABLE} names a folder that holds the files listed here.
 */
public enum VendorApi {
  /** The data and control planes in folder {@code 2026-04} of pinecone-io/pinecone-api. */
  PINECONE("pinecone/db_data_2026-04.oas.yaml", "pinecone/db_control_2026-04.oas.yaml");

  /** The environment variable that names the folder of descriptions. */
  public static final String FOLDER_VARIABLE = "CISTERN_API_SPECS";

  private static final Map<VendorApi, ApiDescription> LOADED = new ConcurrentHashMap<>();

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> files;

  VendorApi(String... files) {
    this.files = List.of(files);
  }

  /** Empty when no folder is named. A named folder that lacks the files is an error. */
  Optional<ApiDescription> description() {
    return Optional.ofNullable(System.getenv(FOLDER_VARIABLE))
        .filter(folder -> !folder.isBlank())
        .map(folder -> LOADED.computeIfAbsent(this, unused -> load(Path.of(folder))));
  }

  String whySkipped() {
    return "Schema validation for "
        + this
        + " is skipped: set "
        + FOLDER_VARIABLE
        + " to a folder that holds "
        + files;
  }

  private ApiDescription load(Path folder) {
    return new ApiDescription(files.stream().map(folder::resolve).toList());
  }
}
