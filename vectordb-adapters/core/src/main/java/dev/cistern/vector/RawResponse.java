package dev.cistern.vector;

import dev.cistern.vector.internal.values.Values;
import java.util.List;
import java.util.Map;

/**
 * The reply to a {@link RawRequest}, whatever its status.
 *
 * @param headers the values of each header, by its name in any case
 */
public record RawResponse(int status, Map<String, List<String>> headers, String body) {
  /** Returns whether the status is in the 200s. */
  public boolean isSuccessful() {
    return status / 100 == 2;
  }

  // Headers may hold cookies.
  @Override
  public String toString() {
    return "RawResponse[status=" + status + ", body=" + Values.quote(body) + "]";
  }
}
