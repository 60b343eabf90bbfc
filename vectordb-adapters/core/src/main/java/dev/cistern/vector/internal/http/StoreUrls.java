package dev.cistern.vector.internal.http;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * The URLs given to a builder, taken apart. Errors never repeat a URL, which may hold a password.
 *
 * @param nodes base URLs with no credentials or query
 */
public record StoreUrls(
    List<HttpUrl> nodes, Map<String, String> options, @Nullable String credentials) {
  private static final String ESCAPING =
      ". Percent-encode any / \\ ? # in a user name or password, and any @ in a path";

  /** Parses URLs whose scheme may start with the backend's name and a plus sign. */
  public static StoreUrls parse(String backend, String... urls) {
    if (urls.length == 0) {
      throw new IllegalArgumentException(backend + " needs at least one URL");
    }
    String prefix = backend + "+";
    Set<HttpUrl> nodes = new LinkedHashSet<>();
    Map<String, String> options = new LinkedHashMap<>();
    String credentials = null;
    for (int i = 0; i < urls.length; i++) {
      String text = urls[i].strip();
      boolean prefixed = text.regionMatches(true, 0, prefix, 0, prefix.length());
      HttpUrl url = HttpUrl.parse(prefixed ? text.substring(prefix.length()) : text);
      if (url == null || hasStrayAtSign(url)) {
        throw new IllegalArgumentException(
            (urls.length == 1 ? "The URL" : "URL " + (i + 1))
                + " of the "
                + backend
                + " store is malformed; expected http://host:port or https://host:port"
                + (text.contains("@") ? ESCAPING : ""));
      }
      if (!url.username().isEmpty() || !url.password().isEmpty()) {
        String own = url.username() + (url.password().isEmpty() ? "" : ":" + url.password());
        credentials = agreed(backend, "their credentials", credentials, own);
      }
      for (String name : url.queryParameterNames()) {
        String own = requireNonNullElse(url.queryParameter(name), "");
        options.put(name, agreed(backend, "the option " + name, options.get(name), own));
      }
      nodes.add(url.newBuilder().username("").password("").query(null).fragment(null).build());
    }
    return new StoreUrls(List.copyOf(nodes), options, credentials);
  }

  /** Returns the refusal of options that no adapter knows. */
  public static IllegalArgumentException unknownOptions(
      String backend, Map<String, String> unknown) {
    boolean mayBeAPassword = unknown.values().stream().anyMatch(value -> value.contains("@"));
    return new IllegalArgumentException(
        mayBeAPassword
            ? backend + " was given an option that it does not have" + ESCAPING
            : backend + " has no option named " + unknown.keySet());
  }

  /**
   * In {@code http://admin:123?x@host}, the password's question mark makes {@code admin} the host
   * and 123 its port. The rest of the password would go to that host, and into messages.
   */
  private static boolean hasStrayAtSign(HttpUrl url) {
    return (url.encodedPath() + url.queryParameterNames() + url.fragment()).contains("@");
  }

  /** All nodes share one key and one set of options, so none may get what was meant for another. */
  private static String agreed(String backend, String what, @Nullable String earlier, String own) {
    if (earlier != null && !earlier.equals(own)) {
      throw new IllegalArgumentException(
          "The URLs of the " + backend + " store are nodes of one cluster, but differ in " + what);
    }
    return own;
  }

  @Override
  public String toString() {
    return nodes.toString();
  }
}
