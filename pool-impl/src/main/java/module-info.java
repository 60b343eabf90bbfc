/** The Cistern object pool. Start at {@link dev.cistern.Cistern}. */
@SuppressWarnings("module") // The vector core is built later.
module dev.cistern {
  requires transitive dev.cistern.pool;
  requires java.management;
  requires jdk.jfr;
  requires static org.jspecify;

  exports dev.cistern;
  exports dev.cistern.internal.runtime to
      dev.cistern.vector;
}
