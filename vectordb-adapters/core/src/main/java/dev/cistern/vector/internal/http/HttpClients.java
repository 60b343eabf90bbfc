package dev.cistern.vector.internal.http;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import javax.net.SocketFactory;
import okhttp3.ConnectionSpec;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import org.jspecify.annotations.Nullable;

/** Derives the OkHttp clients that a store's connections start from. */
public final class HttpClients {
  private final @Nullable OkHttpClient users;
  private final Duration connectTimeout;
  private final Detour lookups = new Detour("the DNS lookup");

  /** Takes the user's client, if there is one. */
  public HttpClients(@Nullable OkHttpClient users, Duration connectTimeout) {
    this.users = users;
    this.connectTimeout = connectTimeout;
  }

  Detour lookups() {
    return lookups;
  }

  /** Returns the user's client, or a default one, with the settings that the store depends on. */
  OkHttpClient forHost(HttpUrl url) {
    OkHttpClient client = users != null ? users : url.isHttps() ? Tls.CLIENT : Cleartext.CLIENT;
    return client
        .newBuilder()
        .socketFactory(new TunedSockets(client.socketFactory()))
        .protocols(List.of(Protocol.HTTP_1_1)) // one request at a time on one socket
        .followRedirects(false) // the key must reach no other host
        .retryOnConnectionFailure(false) // it would repeat writes, and any request after a 408
        .cache(null)
        .connectTimeout(connectTimeout)
        // The Watchdog keeps all other times.
        .callTimeout(Duration.ZERO)
        .readTimeout(Duration.ZERO)
        .writeTimeout(Duration.ZERO)
        .build();
  }

  /** Made once and only if needed, because it loads the system's trust store. */
  private static final class Tls {
    static final OkHttpClient CLIENT = new OkHttpClient();
  }

  /** Setting up TLS would be a third of the time to a new JVM's first reply over plain HTTP. */
  private static final class Cleartext {
    static final OkHttpClient CLIENT =
        new OkHttpClient.Builder().connectionSpecs(List.of(ConnectionSpec.CLEARTEXT)).build();
  }

  /**
   * Turns Nagle's algorithm off. With it, a request that spans several writes waits about 40 ms for
   * a delayed acknowledgement on a reused connection.
   */
  private static final class TunedSockets extends SocketFactory {
    private final SocketFactory delegate;

    TunedSockets(SocketFactory delegate) {
      this.delegate = delegate;
    }

    @Override
    public Socket createSocket() throws IOException {
      return tune(delegate.createSocket());
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
      return tune(delegate.createSocket(host, port));
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
      return tune(delegate.createSocket(host, port));
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort)
        throws IOException {
      return tune(delegate.createSocket(host, port, local, localPort));
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
        throws IOException {
      return tune(delegate.createSocket(host, port, local, localPort));
    }

    private static Socket tune(Socket socket) throws IOException {
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      return socket;
    }
  }
}
