package dev.cistern.vector.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.BadResponseException;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.StoreBusyException;
import dev.cistern.vector.StoreTimeoutException;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.spi.Request;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import okio.AsyncTimeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Default settings in a heap of 256 MB, each case in a JVM of its own. */
class SmallHeapTest extends ScriptedTest {
  private static final String OK = "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n";
  private static final int ENDLESS = 1 << 20;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"flood", "hugeReplies", "fullHeap"})
  void survives(String scenario) throws Exception {
    RawServer server = closing(new RawServer(SmallHeapTest::answer));
    Path log = folder.resolve("log");
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                (scenario.equals("fullHeap") ? "-XX:-" : "-XX:+") + "ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName(),
                scenario,
                server.url())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    closing(child::destroyForcibly);

    assertThat(child.waitFor()).as(Files.readString(log)).isZero();
  }

  private static void answer(String path, OutputStream out) throws IOException {
    switch (path) {
      case "/string" -> stream(out, OK + "[\"\u20ac", "x", ENDLESS, "\"]");
      case "/numbers" -> stream(out, OK + "[", "0,", ENDLESS, "0]");
      case "/objects" -> stream(out, OK + "[", "{},", ENDLESS, "0]");
      case "/error" -> stream(out, "HTTP/1.1 400 No\r\n\r\n", "x", ENDLESS, "");
      case "/page" -> stream(out, OK + "[", "\"" + "x".repeat(1021) + "\",", 12 << 10, "0]");
      default -> new CompletableFuture<>().completeOnTimeout(null, 30, TimeUnit.SECONDS).join();
    }
  }

  private static void stream(OutputStream out, String head, String unit, int kibibytes, String tail)
      throws IOException {
    byte[] part = unit.repeat((64 << 10) / unit.length()).getBytes(UTF_8);
    out.write(head.getBytes(UTF_8));
    for (int i = 0; i < kibibytes / 64; i++) {
      out.write(part);
    }
    out.write(tail.getBytes(UTF_8));
  }

  static final class Child {
    private static Object[] ballast;

    private Child() {}

    public static void main(String[] arguments) throws Exception {
      StubStore builder = new StubStore(arguments[1]);
      switch (arguments[0]) {
        case "flood" -> flood(builder.build());
        case "hugeReplies" -> hugeReplies(builder);
        default -> fullHeap(builder.timeout(Duration.ofSeconds(2)).build());
      }
    }

    /** Each call holds as much as a search of 1,536 dimensions. */
    private static void flood(VectorStore store) {
      Supplier<CompletableFuture<?>> call = () -> store.dropCollectionAsync("x".repeat(6144));
      RawRequest slow = RawRequest.get("/silence");
      Supplier<CompletableFuture<?>> read =
          () -> store.requestAsync(slow.withHeader("Padding", "x".repeat(6144)));
      for (int i = 0; i < 30_000; i++) {
        assertThat(read.get().cancel(false)).isTrue();
      }
      List<CompletableFuture<?>> kept = Stream.generate(call).limit(100_000).toList();
      assertThat(kept.stream().filter(future -> !future.isDone()).count())
          .isBetween(10_000L, 11_000L);
      assertThatThrownBy(kept.get(99_999)::join).hasCauseInstanceOf(StoreBusyException.class);
    }

    private static void hugeReplies(StubStore builder) {
      AtomicReference<String> path = new AtomicReference<>();
      VectorStore store =
          builder
              .onList(
                  session ->
                      List.of("" + session.send(Request.get(path.get())).getAsJsonArray().size()))
              .build();
      for (String huge : List.of("string", "numbers", "objects")) {
        path.set(huge);
        allFail(store::listCollectionsAsync, BadResponseException.class);
      }
      allFail(() -> store.requestAsync(RawRequest.get("/error")), BadResponseException.class);
      path.set("error");
      allFail(store::listCollectionsAsync, RequestRejectedException.class);

      path.set("page"); // 12 MiB each, and more than the heap together
      for (var page : Stream.generate(store::listCollectionsAsync).limit(24).toList()) {
        assertThat(page.join()).containsExactly("12289");
      }
    }

    private static void allFail(
        Supplier<CompletableFuture<?>> call, Class<? extends Exception> as) {
      for (CompletableFuture<?> each : Stream.generate(call).limit(6).toList()) {
        assertThatThrownBy(each::join).hasCauseInstanceOf(as);
      }
    }

    private static void fullHeap(VectorStore store) throws Exception {
      assertThat(store.checkHealth().isUp()).isTrue();
      var unused = store.requestAsync(RawRequest.get("/silence"));
      Thread.sleep(200);
      try {
        while (true) {
          ballast = new Object[] {ballast, new byte[1 << 16]};
        }
      } catch (OutOfMemoryError nearlyFull) {
        fillTheRest();
      }

      assertThatThrownBy(
              () -> store.requestAsync(RawRequest.get("/silence")).get(10, TimeUnit.SECONDS))
          .hasCauseInstanceOf(StoreTimeoutException.class);
      CountDownLatch fired = new CountDownLatch(1);
      AsyncTimeout ofAnotherLibrary =
          new AsyncTimeout() {
            @Override
            protected void timedOut() {
              fired.countDown();
            }
          };
      ofAnotherLibrary.timeout(1, TimeUnit.MILLISECONDS);
      ofAnotherLibrary.enter();
      assertThat(fired.await(10, TimeUnit.SECONDS)).isTrue();
    }

    private static void fillTheRest() throws InterruptedException {
      try {
        while (true) {
          ballast = new Object[] {ballast};
        }
      } catch (OutOfMemoryError full) {
        Thread.sleep(500); // a few of the watchdog's looks
        ballast = null;
      }
    }
  }
}
