package dev.cistern.vector.internal.http;

import dev.cistern.vector.internal.values.Values;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The headers that a user cannot set freely, as they change how a message is framed or encoded. */
public final class HeaderRules {
  private static final Pattern READABLE_CODINGS =
      Pattern.compile("(?i)(\\s*(gzip|identity)\\s*(;\\s*q=[\\d.]+\\s*)?(,|$))*");

  private HeaderRules() {}

  /** Throws the refusal if the header cannot be sent. */
  public static void check(String name, String value, Function<String, RuntimeException> refusal) {
    String why =
        switch (name.toLowerCase(Locale.ROOT)) {
          case "accept-encoding" ->
              READABLE_CODINGS.matcher(value).matches() ? null : "can name only gzip and identity";
          case "content-encoding", "content-length", "transfer-encoding" ->
              "cannot be set, as the store encodes each body itself";
          default -> null;
        };
    if (why != null) {
      throw refusal.apply("The header " + Values.quote(name) + " " + why);
    }
  }
}
