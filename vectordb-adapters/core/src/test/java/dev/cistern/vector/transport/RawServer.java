package dev.cistern.vector.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** A loopback server that answers probes, and otherwise writes what it likes and hangs up. */
final class RawServer implements AutoCloseable {
  interface Script {
    /** Runs once a request's headers have come. Its body is never read. */
    void answer(String path, OutputStream out) throws IOException;
  }

  private final ServerSocket server = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
  private final Script script;

  RawServer(Script script) throws IOException {
    this.script = script;
    acceptOne();
  }

  String url() {
    return "http://127.0.0.1:" + server.getLocalPort();
  }

  private void acceptOne() {
    Thread thread = new Thread(this::serve);
    thread.setDaemon(true);
    thread.start();
  }

  private void serve() {
    try (Socket socket = server.accept()) {
      acceptOne();
      BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        String path = line.split(" ", -1)[1];
        while (!line.isEmpty()) {
          line = in.readLine();
        }
        if (!path.equals("/")) {
          script.answer(path, socket.getOutputStream());
          return;
        }
        socket
            .getOutputStream()
            .write("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}".getBytes(UTF_8));
      }
    } catch (IOException closed) {
      // The client or the test has finished with it.
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
