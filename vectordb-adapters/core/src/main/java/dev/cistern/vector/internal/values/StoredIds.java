package dev.cistern.vector.internal.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.vector.spi.Traits;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.UUID;

/**
 * The stored id of a record whose own id the backend cannot keep, or that is in an emulated
 * namespace. This is a stored format.
 *
 * <p>It is a version 8 UUID: the first 16 bytes of the SHA-256 of the namespace's length in bytes
 * (four bytes, big-endian), the namespace and the id, both in UTF-8, with the third group set to
 * {@code 8c15} and the variant bits to {@code 10}. A user's id of that shape is itself mapped, so
 * it cannot collide with another id's mapping.
 */
public final class StoredIds {
  private static final int MARK = 0x8c15;

  private StoredIds() {}

  public static String map(String namespace, String id) {
    byte[] prefix = namespace.getBytes(UTF_8);
    MessageDigest sha256 = sha256();
    sha256.update(ByteBuffer.allocate(Integer.BYTES).putInt(prefix.length).array());
    sha256.update(prefix);
    ByteBuffer hash = ByteBuffer.wrap(sha256.digest(id.getBytes(UTF_8)));
    long high = (hash.getLong() & ~0xffffL) | MARK;
    long low = (hash.getLong() & (-1L >>> 2)) | Long.MIN_VALUE;
    return new UUID(high, low).toString();
  }

  public static boolean looksMapped(String id) {
    return id.startsWith("-8c15-", 13) && Traits.isCanonicalUuid(id);
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java platform has SHA-256", e);
    }
  }
}
