package dev.cistern.vector.testkit;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The main class of the embedded node's JVM. It reaches OpenSearch by reflection, because those
 * jars split packages and so cannot be required by a module. It must stay one class file.
 */
final class NodeLauncher {
  private static final List<String> PLUGINS =
      List.of(
          "org.opensearch.transport.Netty4Plugin",
          "org.opensearch.index.reindex.ReindexPlugin",
          "org.opensearch.knn.plugin.KNNPlugin");

  private NodeLauncher() {}

  /** Takes settings as name=value, and runs until its standard input closes. */
  public static void main(String[] arguments) {
    Thread orphanGuard = new Thread(NodeLauncher::haltWithParent);
    orphanGuard.start();
    try {
      start(arguments);
    } catch (Throwable e) {
      e.printStackTrace(System.out);
      Runtime.getRuntime().halt(1);
    }
  }

  private static void haltWithParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      e.printStackTrace(System.out);
    }
    Runtime.getRuntime().halt(0);
  }

  /**
   * The faiss and nmslib engines build their graphs in native libraries, which the node lacks. The
   * attempt kills the thread that refreshes the index, and writes then wait for ever. With this
   * setting at -1 the plugin builds no graph and searches exactly, so it is held there.
   */
  private static void buildNoNativeGraphs() throws ReflectiveOperationException {
    Object threshold =
        Class.forName("org.opensearch.knn.index.KNNSettings")
            .getField("INDEX_KNN_ADVANCED_APPROXIMATE_THRESHOLD_SETTING")
            .get(null);
    Field parser =
        Class.forName("org.opensearch.common.settings.Setting").getDeclaredField("parser");
    parser.setAccessible(true);
    parser.set(threshold, (Function<String, Integer>) anyValue -> -1);
  }

  private static void start(String[] arguments) throws ReflectiveOperationException, IOException {
    Class<?> settingsType = Class.forName("org.opensearch.common.settings.Settings");
    Object builder = settingsType.getMethod("builder").invoke(null);
    for (String argument : arguments) {
      String[] setting = argument.split("=", 2);
      builder
          .getClass()
          .getMethod("put", String.class, String.class)
          .invoke(builder, setting[0], setting[1]);
    }
    Object settings = builder.getClass().getMethod("build").invoke(builder);
    Object environment =
        Class.forName("org.opensearch.node.InternalSettingsPreparer")
            .getMethod("prepareEnvironment", settingsType, Map.class, Path.class, Supplier.class)
            .invoke(null, settings, Map.of(), null, (Supplier<String>) () -> "node");
    List<Class<?>> plugins = new ArrayList<>();
    for (String plugin : PLUGINS) {
      plugins.add(Class.forName(plugin));
    }
    buildNoNativeGraphs();
    Class<?> nodeType = Class.forName("org.opensearch.node.Node");
    Constructor<?> constructor =
        nodeType.getDeclaredConstructor(environment.getClass(), Collection.class, boolean.class);
    constructor.setAccessible(true);
    nodeType.getMethod("start").invoke(constructor.newInstance(environment, plugins, true));
    Files.writeString(Path.of("started"), "");
  }
}
