package dev.cistern.benchmarks.vector;

import java.net.URI;

/** Where a client finds its collection. Only the rivals use the gRPC port. */
record Endpoint(String httpUrl, int grpcPort, String collection) {
  String host() {
    return URI.create(httpUrl).getHost();
  }

  int httpPort() {
    int port = URI.create(httpUrl).getPort();
    return port < 0 ? 80 : port;
  }
}
