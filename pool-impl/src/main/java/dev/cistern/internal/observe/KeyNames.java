package dev.cistern.internal.observe;

import java.net.InetAddress;
import java.net.SocketAddress;
import java.net.URI;
import java.net.URL;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/** Writes a key or tenant without giving away a secret in it. */
final class KeyNames {
  /**
   * All between a scheme and the last at sign, unless that is only a name, as in an email address.
   */
  private static final Pattern USER_INFO = Pattern.compile("(?s)^([\\w+:-]+://|(?=.*[:/].*@)).*@");

  /** All that follows a setting that sounds secret, since its value may hold any separator. */
  private static final Pattern SETTING =
      Pattern.compile("(?is)((?:pass|pwd|secret|token|key|credential)\\w*\\s*=).*");

  /** Without this, a short password could be found by trying which gives the code. */
  private static final long SALT = ThreadLocalRandom.current().nextLong();

  private KeyNames() {}

  static String of(Object key) {
    if (key instanceof CharSequence || key instanceof URI || key instanceof URL) {
      String text = key.toString();
      boolean mayHaveSecret = text.contains("@") || text.contains("="); // The patterns are slow.
      String masked = mayHaveSecret ? mask(text) : text;
      return masked.equals(text) ? text : masked + code(text);
    }
    boolean plain =
        key instanceof Number
            || key instanceof Boolean
            || key instanceof Character
            || key instanceof Enum
            || key instanceof UUID
            || key instanceof Class
            || key instanceof InetAddress
            || key instanceof SocketAddress;
    return plain ? key.toString() : key.getClass().getSimpleName() + code(key);
  }

  private static String mask(String text) {
    return USER_INFO.matcher(SETTING.matcher(text).replaceFirst("$1***")).replaceFirst("$1***@");
  }

  private static String code(Object key) {
    return "#" + HexFormat.of().toHexDigits(new SplittableRandom(SALT + key.hashCode()).nextInt());
  }
}
