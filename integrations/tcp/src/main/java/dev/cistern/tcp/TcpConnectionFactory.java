package dev.cistern.tcp;

import static java.util.Objects.requireNonNull;

import dev.cistern.Cistern;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PooledObjectFactory;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketOption;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/**
 * Makes and checks plain or TLS connections to one host and port.
 *
 * <p>Before every loan it checks, without waiting, that no bytes are unread. After every loan it
 * checks that no read or write failed and no request is unanswered. Validation runs the heartbeat
 * if there is one, and otherwise looks for a peer that has closed.
 */
public final class TcpConnectionFactory implements PooledObjectFactory<TcpConnection> {
  private final Dialer dialer;
  private final int readTimeoutMillis;
  private final boolean expectsReplies;
  private final Exchange onConnect;
  private final Exchange heartbeat;

  private TcpConnectionFactory(Builder settings) {
    this.dialer =
        new Dialer(
            settings.host,
            settings.port,
            settings.connectTimeoutMillis,
            settings.noDelay,
            settings.keepAliveTimings,
            settings.tls);
    this.readTimeoutMillis = settings.readTimeoutMillis;
    this.expectsReplies = settings.expectsReplies;
    this.onConnect = settings.onConnect;
    this.heartbeat = settings.heartbeat;
  }

  /** Starts a factory for a host name or address, and a port. */
  public static Builder builder(String host, int port) {
    return new Builder(host, port);
  }

  /** Like {@link #newPool(Consumer)} with nothing changed. */
  public ObjectPool<TcpConnection> newPool() {
    return newPool(config -> {});
  }

  /**
   * Returns a pool of these connections. {@code edit} starts from Cistern's defaults with a {@code
   * maxLifetime} of 30 minutes, which picks up DNS changes, and {@code destroyLentOnShutdown}.
   */
  public ObjectPool<TcpConnection> newPool(Consumer<PoolConfig.Builder> edit) {
    PoolConfig.Builder config =
        PoolConfig.builder().maxLifetime(Duration.ofMinutes(30)).destroyLentOnShutdown(true);
    edit.accept(config);
    return Cistern.pool(this, config.build());
  }

  @Override
  public TcpConnection makeObject() throws IOException {
    Socket transport = dialer.connect();
    try {
      Socket socket = dialer.secure(transport);
      socket.setSoTimeout(readTimeoutMillis);
      TcpConnection connection = new TcpConnection(transport, socket, readTimeoutMillis);
      onConnect.run(connection);
      connection.endExchange();
      return connection;
    } catch (IOException | RuntimeException | Error failure) {
      transport.close();
      throw failure;
    }
  }

  @Override
  public void activateObject(TcpConnection connection) throws IOException {
    connection.beginUse();
  }

  @Override
  public boolean validateObject(TcpConnection connection) throws IOException {
    // On return, a heartbeat could take the holder's late reply for its own.
    connection.checkClean(expectsReplies);
    connection.beginUse();
    heartbeat.run(connection);
    connection.endExchange();
    return true;
  }

  @Override
  public void passivateObject(TcpConnection connection) throws IOException {
    connection.checkClean(expectsReplies);
    connection.endUse();
  }

  @Override
  public void abortObject(TcpConnection connection) throws IOException {
    connection.close();
  }

  @Override
  public void destroyObject(TcpConnection connection) throws IOException {
    connection.close();
  }

  /** Collects the settings. Each method refuses a bad value at once. */
  public static final class Builder {
    // The most that Linux accepts.
    private static final int MAX_KEEP_ALIVE_SECONDS = 32_767;
    private static final int MAX_KEEP_ALIVE_PROBES = 127;

    private final String host;
    private final int port;
    private int connectTimeoutMillis = 10_000;
    private int readTimeoutMillis = 30_000;
    private boolean noDelay = true;
    private boolean expectsReplies = true;
    private Map<SocketOption<Integer>, Integer> keepAliveTimings = timings(60, 10, 3);
    private @Nullable SSLContext tls;
    private Exchange onConnect = connection -> {};
    private Exchange heartbeat = TcpConnection::probe;

    private Builder(String host, int port) {
      if (host.isBlank()) {
        throw new IllegalArgumentException("host must not be blank");
      }
      this.host = host.strip();
      this.port = within("port", port, 65_535);
    }

    /**
     * Sets the limit on connecting to each of the host's addresses, and on each read of a TLS
     * handshake. 10 seconds by default.
     */
    public Builder connectTimeout(Duration timeout) {
      this.connectTimeoutMillis = millis("connectTimeout", timeout);
      return this;
    }

    /** Sets the limit on each read. 30 seconds by default; above 24 days there is none. */
    public Builder readTimeout(Duration timeout) {
      this.readTimeoutMillis = millis("readTimeout", timeout);
      return this;
    }

    /** Sets {@code TCP_NODELAY}. On by default, or a request in two writes can stall for 40 ms. */
    public Builder noDelay(boolean noDelay) {
      this.noDelay = noDelay;
      return this;
    }

    /**
     * Sets when the operating system probes a silent peer: after {@code idle}, then every {@code
     * interval}, giving up after {@code probes}. By default 60 seconds, 10 seconds and 3. Where the
     * JDK cannot set these, the system's own timings apply.
     */
    public Builder tcpKeepAlive(Duration idle, Duration interval, int probes) {
      this.keepAliveTimings =
          timings(
              within("tcpKeepAlive's idle seconds", idle.toSeconds(), MAX_KEEP_ALIVE_SECONDS),
              within(
                  "tcpKeepAlive's interval seconds", interval.toSeconds(), MAX_KEEP_ALIVE_SECONDS),
              within("tcpKeepAlive's probes", probes, MAX_KEEP_ALIVE_PROBES));
      return this;
    }

    /** Switches TLS on, with the JVM's trusted certificates. The host name is verified. */
    public Builder tls() {
      try {
        return tls(SSLContext.getDefault());
      } catch (NoSuchAlgorithmException failure) {
        throw new IllegalStateException("The JVM's default TLS settings do not load", failure);
      }
    }

    /** Switches TLS on, with a context's keys and trust. The host name is verified. */
    public Builder tls(SSLContext context) {
      this.tls = requireNonNull(context, "context");
      return this;
    }

    /** Sets what to do once on a new connection: log in, or read the server's greeting. */
    public Builder onConnect(Exchange exchange) {
      this.onConnect = requireNonNull(exchange, "exchange");
      return this;
    }

    /** Sets the exchange that validates a connection. The pool's settings say when it runs. */
    public Builder heartbeat(Exchange exchange) {
      this.heartbeat = requireNonNull(exchange, "exchange");
      return this;
    }

    /**
     * Sets whether the peer answers requests, as it is taken to by default. A connection whose loan
     * ends on a write is then destroyed, or the answer would reach the next borrower.
     */
    public Builder expectsReplies(boolean expectsReplies) {
      this.expectsReplies = expectsReplies;
      return this;
    }

    /** Returns the factory. */
    public TcpConnectionFactory build() {
      return new TcpConnectionFactory(this);
    }

    private static Map<SocketOption<Integer>, Integer> timings(int idle, int interval, int probes) {
      return Map.of(
          ExtendedSocketOptions.TCP_KEEPIDLE, idle,
          ExtendedSocketOptions.TCP_KEEPINTERVAL, interval,
          ExtendedSocketOptions.TCP_KEEPCOUNT, probes);
    }

    private static int within(String setting, long value, int max) {
      if (value < 1 || value > max) {
        throw new IllegalArgumentException(
            setting + " must be from 1 to " + max + ", but is " + value);
      }
      return (int) value;
    }

    /** To a socket 0 means no limit, so a tiny time rounds up and a huge one becomes 0. */
    private static int millis(String setting, Duration time) {
      if (time.compareTo(Duration.ZERO) <= 0) {
        throw new IllegalArgumentException(setting + " must be positive, but is " + time);
      }
      boolean fits = time.compareTo(Duration.ofMillis(Integer.MAX_VALUE)) <= 0;
      return fits ? (int) Math.max(1, time.toMillis()) : 0;
    }
  }
}
