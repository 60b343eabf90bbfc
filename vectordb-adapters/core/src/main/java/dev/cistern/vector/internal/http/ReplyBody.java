package dev.cistern.vector.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.vector.spi.JsonIn;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import okhttp3.Response;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** A reply's bytes, up to a limit. It remembers a network failure, which a parser may disguise. */
final class ReplyBody extends InputStream {
  private static final int ERROR_BYTES = 16 << 10;
  private static final int SHORT_BYTES = 256 << 10;

  private final Response response;
  private final Transfer transfer;
  private final ReplyMemory memory;
  private @Nullable InputStream source;
  private @Nullable JsonIn json;
  private long count;
  private long parsedHeapBytes;
  private long unparsedBytes;
  private @Nullable IOException failure;
  private boolean ended;

  ReplyBody(Response response, Transfer transfer, ReplyMemory.Limit limit) {
    this.response = response;
    this.transfer = transfer;
    this.memory = new ReplyMemory(limit, transfer);
  }

  /** Returns a reader whose values count against the reply's share of the heap. */
  JsonIn json() {
    json = new JsonIn(this, response::header);
    return json;
  }

  /** Returns as much of the start of an error's body as arrives. Its status holds without it. */
  String errorText() {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    byte[] part = new byte[1024];
    try {
      for (int read = 0; read >= 0 && text.size() < ERROR_BYTES; read = source().read(part)) {
        text.write(part, 0, read);
      }
    } catch (IOException cutOff) {
      // A proxy that refuses a request early resets the connection behind its reply.
    }
    ended = true;
    return text.toString(UTF_8);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (count == 0 && !response.request().method().equals("HEAD")) {
      memory.checkLength(response.body().contentLength());
    }
    try {
      int read = source().read(into, offset, length);
      ended = read < 0;
      if (read > 0) {
        transfer.noteProgress();
        account(read);
      }
      return read;
    } catch (ZipException notTheNetwork) {
      throw notTheNetwork;
    } catch (IOException e) {
      failure = e;
      throw e;
    }
  }

  /** Most replies are short and state their length, which spares the usual buffers. */
  @Override
  public byte[] readAllBytes() throws IOException {
    long stated = response.body().contentLength();
    if (count > 0
        || stated < 0
        || stated > SHORT_BYTES
        || response.header("Content-Encoding") != null) {
      return super.readAllBytes();
    }
    byte[] all = new byte[(int) stated];
    int length = readNBytes(all, 0, all.length);
    return length == all.length ? all : Arrays.copyOf(all, length);
  }

  private InputStream source() throws IOException {
    if (source == null) {
      BufferedSource bytes = response.body().source();
      boolean zipped =
          "gzip".equalsIgnoreCase(response.header("Content-Encoding")) && !bytes.exhausted();
      source = zipped ? new GZIPInputStream(bytes.inputStream(), 8192) : bytes.inputStream();
    }
    return source;
  }

  /** Bytes that have not become a value yet may all belong to one, so they are charged dearly. */
  private void account(int read) throws IOException {
    count += read;
    memory.checkLength(count);
    if (json != null && json.heapBytes() != parsedHeapBytes) {
      parsedHeapBytes = json.heapBytes();
      unparsedBytes = 0;
    }
    unparsedBytes += read;
    memory.claim(parsedHeapBytes + ReplyMemory.HEAP_PER_UNPARSED_BYTE * unparsedBytes);
  }

  /** Reads what the parser left, which shows a cut-off reply and frees the socket for reuse. */
  void drain() throws IOException {
    byte[] rest = new byte[256];
    while (!ended) {
      unparsedBytes = 0; // none of it is kept
      ended = read(rest, 0, rest.length) < 0;
    }
  }

  @Nullable IOException failure() {
    return failure;
  }

  /** Gives back the heap and the unzipper. */
  void release() throws IOException {
    memory.release();
    if (source instanceof GZIPInputStream) {
      source.close();
    }
  }
}
