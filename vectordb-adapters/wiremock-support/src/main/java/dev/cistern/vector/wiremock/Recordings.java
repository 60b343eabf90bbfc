package dev.cistern.vector.wiremock;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.databind.json.JsonMapper;

/** The file of one test's exchanges: a line of JSON for each, compressed if too long to read. */
record Recordings(Path plain, Path compressed) {
  private static final int MOST_PLAIN_BYTES = 24 << 10;
  private static final JsonMapper JSON = JsonMapper.builder().build();

  static Recordings of(Class<?> testClass, String test) {
    Path folder = Path.of("src", "test", "recordings", testClass.getSimpleName());
    return new Recordings(folder.resolve(test + ".jsonl"), folder.resolve(test + ".jsonl.gz"));
  }

  List<Exchange> read() throws IOException {
    try (InputStream in =
        Files.exists(compressed)
            ? new GZIPInputStream(Files.newInputStream(compressed))
            : Files.newInputStream(plain)) {
      return JSON.readerFor(Exchange.class).<Exchange>readValues(in).readAll();
    }
  }

  void write(List<Exchange> exchanges) throws IOException {
    byte[] lines =
        exchanges.stream()
            .map(exchange -> JSON.writeValueAsString(exchange) + "\n")
            .collect(Collectors.joining())
            .getBytes(UTF_8);
    Files.createDirectories(plain.getParent());
    boolean large = lines.length > MOST_PLAIN_BYTES;
    Files.deleteIfExists(large ? plain : compressed);
    try (OutputStream out =
        large
            ? new GZIPOutputStream(Files.newOutputStream(compressed))
            : Files.newOutputStream(plain)) {
      out.write(lines);
    }
  }
}
