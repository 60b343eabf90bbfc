package dev.cistern.vector.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A real OpenSearch node with k-NN, on loopback and in a temporary folder, that needs nothing
 * installed. It runs in a child JVM, which ends with this one. It has no native libraries, so an
 * index that asks for faiss or nmslib is searched exactly, with no graph.
 */
public final class EmbeddedOpenSearch implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final Duration START_LIMIT = Duration.ofMinutes(2);

  private final Path home;
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Thread shutdownHook = new Thread(this::destroy);
  private @Nullable Process process;

  private EmbeddedOpenSearch(Map<String, String> extraSettings) throws IOException {
    home = Files.createTempDirectory("cistern-opensearch");
    Runtime.getRuntime().addShutdownHook(shutdownHook);
    settings.put("path.home", home.toString());
    settings.put("node.name", home.getFileName().toString());
    settings.put("network.host", HOST);
    settings.put("http.port", "0");
    settings.put("transport.port", "0");
    settings.put("node.portsfile", "true");
    // A nearly full disk would otherwise block writes.
    settings.put("cluster.routing.allocation.disk.threshold_enabled", "false");
    settings.putAll(extraSettings);
  }

  /** Starts a node that is a cluster by itself, and returns once it takes requests. */
  public static EmbeddedOpenSearch start() {
    return start(Map.of("discovery.type", "single-node"));
  }

  /** Starts the manager of a cluster that others can {@linkplain #startDataNode join}. */
  public static EmbeddedOpenSearch startCluster() {
    return start(
        Map.of(
            "node.name", "manager",
            "cluster.initial_cluster_manager_nodes", "manager",
            "discovery.seed_hosts", ""));
  }

  /** Starts a data node in this node's cluster. The cluster outlives its loss. */
  public EmbeddedOpenSearch startDataNode() {
    String manager = HOST + ":" + settings.get("transport.port");
    return start(Map.of("node.roles", "data", "discovery.seed_hosts", manager));
  }

  private static EmbeddedOpenSearch start(Map<String, String> settings) {
    EmbeddedOpenSearch node = null;
    try {
      node = new EmbeddedOpenSearch(settings);
      ServerFiles.install(node.home);
      node.launch();
      return node;
    } catch (IOException e) {
      if (node != null) {
        node.close();
      }
      throw new UncheckedIOException("OpenSearch did not start: " + e.getMessage(), e);
    }
  }

  /** Returns the node's URL, such as {@code http://127.0.0.1:41234}. */
  public String url() {
    return "http://" + HOST + ":" + settings.get("http.port");
  }

  /** Ends the node at once, as a crash would, keeping its data. */
  public synchronized void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
      process = null;
    }
  }

  /** Starts the node again on the same ports with the same data, killing it first if it runs. */
  public void restart() {
    kill();
    try {
      launch();
    } catch (IOException e) {
      throw new UncheckedIOException("OpenSearch did not restart: " + e.getMessage(), e);
    }
  }

  /** Ends the node and deletes its folder. */
  @Override
  public void close() {
    destroy();
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException shuttingDown) {
      // The hook is running, and finds nothing left to do.
    }
  }

  private synchronized void destroy() {
    kill();
    try {
      if (Files.exists(home)) {
        ServerFiles.delete(home);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void launch() throws IOException {
    Path started = home.resolve("started");
    Path log = home.resolve("node.log");
    Files.deleteIfExists(started);
    Process node = spawn(log);
    long deadline = System.nanoTime() + START_LIMIT.toNanos();
    try {
      while (!Files.exists(started)) {
        if (node.waitFor(20, TimeUnit.MILLISECONDS) || System.nanoTime() - deadline > 0) {
          throw new IOException(new String(Files.readAllBytes(log), UTF_8));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
    for (String protocol : List.of("http", "transport")) {
      String address = Files.readAllLines(home.resolve("logs/" + protocol + ".ports")).get(0);
      settings.put(protocol + ".port", address.substring(address.lastIndexOf(':') + 1));
    }
    awaitClusterState();
  }

  private synchronized Process spawn(Path log) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xms512m", "-Xmx1g", "-XX:+UseSerialGC", "-Djava.io.tmpdir=" + home));
    command.addAll(List.of("-cp", "classes" + File.pathSeparator + "lib" + File.separator + "*"));
    command.add(NodeLauncher.class.getName());
    settings.forEach((name, value) -> command.add(name + "=" + value));
    Files.createDirectories(home.resolve("logs"));
    process =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    return process;
  }

  private void awaitClusterState() throws IOException {
    URI health = URI.create(url() + "/_cluster/health?wait_for_status=yellow&timeout=60s");
    HttpURLConnection request = (HttpURLConnection) health.toURL().openConnection(Proxy.NO_PROXY);
    try {
      request.getInputStream().close();
    } finally {
      request.disconnect();
    }
  }
}
