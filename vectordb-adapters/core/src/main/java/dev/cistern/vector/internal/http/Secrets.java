package dev.cistern.vector.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.Headers;
import org.jspecify.annotations.Nullable;

/** Keeps the credentials of a request out of its failure, however the server spells its echo. */
public final class Secrets {
  private static final int SHORTEST = 4;
  private static final int PIECE = 64;
  private static final Pattern SECRET_HEADER =
      Pattern.compile("auth|key|token|secret|cookie", Pattern.CASE_INSENSITIVE);

  private final List<Pattern> patterns;

  /** Takes all the user's own headers for secrets, since they often hold a gateway's key. */
  Secrets(@Nullable String key, Collection<String> usersHeaders, Headers sent) {
    List<String> credentials = new ArrayList<>(usersHeaders);
    if (key != null) {
      credentials.add(key);
    }
    for (String name : sent.names()) {
      if (SECRET_HEADER.matcher(name).find()) {
        credentials.addAll(sent.values(name));
      }
    }
    this.patterns =
        credentials.stream()
            // All of it, and its secret part: the token after a scheme, or a user's password.
            .flatMap(whole -> Stream.of(whole, whole.replaceFirst("^[^ :]*[ :]", "")))
            .filter(secret -> secret.length() >= SHORTEST)
            .flatMap(Secrets::pieces)
            .distinct()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .map(Secrets::anySpelling)
            .toList();
  }

  /** Returns the secrets of a store, for words that a server sent inside a successful reply. */
  public static Secrets of(Settings settings, Deadline deadline) {
    String key = settings.apiKey().get(deadline);
    Headers.Builder sent = new Headers.Builder();
    settings.backend().headers(key, sent::addUnsafeNonAscii);
    return new Secrets(key, settings.headers().values(), sent.build());
  }

  /** Returns the text with every secret replaced. */
  public String mask(String text) {
    String masked = text;
    for (Pattern pattern : patterns) {
      masked = pattern.matcher(masked).replaceAll("***");
    }
    return masked;
  }

  /**
   * Returns the failure if it is fit to be a cause, and null if a log of it would show a secret.
   */
  @Nullable Throwable unlessRevealing(Throwable failure) {
    StringWriter log = new StringWriter();
    failure.printStackTrace(new PrintWriter(log));
    // The frames are left out, as a password may well be a word in a class's name.
    String messages = log.toString().replaceAll("(?m)^\\s+at .*$", "");
    return mask(messages).equals(messages) ? failure : null;
  }

  /** A token of some kilobytes would overflow the matcher's stack, and may be echoed in part. */
  private static Stream<String> pieces(String secret) {
    int count = (secret.length() + PIECE - 1) / PIECE;
    return IntStream.range(0, count)
        .mapToObj(
            i -> secret.substring(i * secret.length() / count, (i + 1) * secret.length() / count));
  }

  /** Matches the secret with any of its characters escaped for JSON, a URL or HTML. */
  private static Pattern anySpelling(String secret) {
    return Pattern.compile(
        secret.codePoints().mapToObj(Secrets::anySpelling).collect(Collectors.joining()));
  }

  private static String anySpelling(int codePoint) {
    String plain = Character.toString(codePoint);
    String json =
        plain
            .chars()
            .mapToObj(unit -> "\\\\{1,4}u" + HexFormat.of().toHexDigits((char) unit))
            .collect(Collectors.joining());
    if (codePoint < 128 && Character.isLetterOrDigit(codePoint)) {
      return "(?:" + plain + "|(?i:" + json + "))";
    }
    String url = HexFormat.of().withPrefix("%").formatHex(plain.getBytes(UTF_8));
    String html = "&#?\\w{2,6};";
    // JSON inside JSON doubles the backslashes.
    return "(?:(?i:" + json + "|" + url + ")|" + html + "|\\\\{0,3}" + Pattern.quote(plain) + ")";
  }
}
