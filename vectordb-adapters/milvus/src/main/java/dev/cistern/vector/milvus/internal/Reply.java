package dev.cistern.vector.milvus.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.JsonIn;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The envelope of every reply. Milvus reports nearly all failures in it, under HTTP 200.
 *
 * @param topks how many of a search's rows belong to each of its vectors
 */
record Reply<T>(int code, String message, @Nullable T value, List<Integer> topks) {
  private static final int COLLECTION_NOT_LOADED = 101;
  private static final int PARTITION_NOT_LOADED = 201;

  // Writes get code 200, but reads get 1100 or 65535 by release, so only the text tells.
  private static final Pattern NO_PARTITION =
      Pattern.compile("partition not found\\[|^[^\"]*partition name \\w+ not found");

  private static final Pattern TOO_MANY_RESULTS =
      Pattern.compile("(?i)\\btopk \\[\\d+] is invalid.* range \\[1, (\\d+)], but got (\\d+)");

  // Go's own words, under any code. The work may go on. A quoted expression may hold them too.
  private static final Pattern STOPPED_WAITING =
      Pattern.compile("^[^\"]*context (deadline exceeded|canceled)");

  /** Reads a reply, and throws its failure unless that is one which a caller can mend. */
  static <T> Reply<T> read(JsonIn in, JsonIn.Element<T> data) throws IOException {
    Integer code = null;
    String message = "";
    T value = null;
    List<Integer> topks = List.of();
    in.beginObject();
    while (in.hasNext()) {
      String name = in.nextName();
      if (in.skipNull()) {
        continue;
      }
      switch (name) {
        case "code" -> code = in.nextInt();
        case "message" -> message = in.nextString();
        case "data" -> value = data.read(in);
        case "topks" -> topks = in.nextList(JsonIn::nextInt);
        default -> in.skipValue();
      }
    }
    in.endObject();

    Reply<T> reply = new Reply<>(JsonIn.required(code, "code"), message, value, topks);
    if (reply.code != 0 && !reply.lacksPartition() && !reply.needsLoading()) {
      throw reply.failure();
    }
    return reply;
  }

  boolean lacksPartition() {
    return code != 0 && NO_PARTITION.matcher(message).find();
  }

  boolean needsLoading() {
    return code == COLLECTION_NOT_LOADED || code == PARTITION_NOT_LOADED;
  }

  void checkSuccess() {
    if (code != 0) {
      throw failure();
    }
  }

  /** Returns the data of a success. */
  T data() {
    checkSuccess();
    return JsonIn.required(value, "data");
  }

  private BackendException failure() {
    Matcher tooMany = TOO_MANY_RESULTS.matcher(message);
    if (tooMany.find()) {
      return BackendException.unsupported(
          "a search on this server or plan returns at most "
              + tooMany.group(1)
              + ", not "
              + tooMany.group(2));
    }
    String why = message.isEmpty() ? "only code 0 means success" : message;
    return new BackendException(kind(), "code " + code + ": " + why);
  }

  private Kind kind() {
    if (message.contains("results exceed the maxOutputSize")) {
      return Kind.TOO_LARGE;
    }
    if (STOPPED_WAITING.matcher(message).find()) {
      return Kind.TIMEOUT;
    }
    return switch (code) {
      case 100 -> Kind.NOT_FOUND;
      case 1400, 1401, 1800 -> Kind.AUTHENTICATION;
      case 4, 8, 103, 106, 202 -> Kind.THROTTLED; // rate limits, and data still loading
      // The limiter gives this one code to all that it refuses, but no back-off frees a full disk.
      case 1807 -> message.contains("quota exceeded") ? Kind.REJECTED : Kind.THROTTLED;
      case 1, 2, 12 -> Kind.UNAVAILABLE;
      case 10000, 10001 -> Kind.TIMEOUT;
      case 5 -> Kind.SERVER_ERROR;
      default -> Kind.REJECTED;
    };
  }
}
