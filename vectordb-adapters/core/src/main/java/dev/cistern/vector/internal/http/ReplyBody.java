package dev.cistern.vector.internal.http;

import dev.cistern.vector.spi.BackendException;
import java.io.IOException;
import java.io.InputStream;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** A reply's bytes, up to a limit. It remembers a network failure, which a parser may disguise. */
final class ReplyBody extends InputStream {
  private final InputStream source;
  private final long limit;
  private long count;
  private @Nullable IOException failure;
  private boolean ended;

  ReplyBody(Response response, long limit) {
    this.source = response.body().byteStream();
    this.limit = limit;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    int read;
    try {
      read = source.read(into, offset, length);
    } catch (IOException e) {
      failure = e;
      throw e;
    }
    ended = read < 0;
    count += Math.max(read, 0);
    checkSize(count);
    return read;
  }

  void checkSize(long size) {
    if (size > limit) {
      throw BackendException.badResponse("the reply is above maxResponseBytes, " + limit);
    }
  }

  /** Reads what the parser left, which shows a cut-off reply and frees the socket for reuse. */
  void drain() throws IOException {
    byte[] rest = new byte[256];
    while (!ended) {
      ended = read(rest, 0, rest.length) < 0;
    }
  }

  @Nullable IOException failure() {
    return failure;
  }
}
