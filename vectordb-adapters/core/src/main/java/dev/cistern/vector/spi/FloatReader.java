package dev.cistern.vector.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.MalformedJsonException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * The bytes under Gson's reader, from which arrays of numbers can be taken directly, since Gson
 * makes a String for each number.
 *
 * <p>No read goes past a {@code [}. So when Gson has just opened an array it holds none of the
 * elements, and once they have been taken from here it sees an empty array.
 */
final class FloatReader extends InputStream {
  private static final int LONGEST_NUMBER = 128;
  private static final int EXTRA_BITS = 29; // of a double's fraction over a float's
  private static final int LONGEST_USUAL = 19; // a sign, a digit, a point and sixteen more
  private static final long[] SHIFTS = LongStream.iterate(1, n -> n * 10).limit(9).toArray();

  private final InputStream source;
  private byte[] bytes = new byte[0];
  private int position;
  private int limit;
  private boolean ended;
  private int lastLength = 256;

  FloatReader(InputStream source) {
    this.source = source;
  }

  @Override
  public int read() throws IOException {
    return position < limit || fill(1) ? bytes[position++] & 0xff : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (position == limit && !fill(1)) {
      return -1;
    }
    int most = Math.min(length, limit - position);
    int count = 0;
    boolean opened = false;
    while (count < most && !opened) {
      opened = bytes[position + count++] == '[';
    }
    System.arraycopy(bytes, position, into, offset, count);
    position += count;
    return count;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }

  /** Reads the elements of the array just opened, leaving its closing bracket. */
  float[] readUpToClosingBracket() throws IOException {
    if (nextToken() == ']') {
      return new float[0];
    }
    float[] values = new float[lastLength];
    int count = 0;
    while (true) {
      if (count == values.length) {
        values = Arrays.copyOf(values, count * 2);
      }
      values[count++] = number();
      int next = nextToken();
      if (next == ']') {
        lastLength = count;
        return count == values.length ? values : Arrays.copyOf(values, count);
      }
      if (next != ',') {
        throw notANumber();
      }
      position++;
      nextToken();
    }
  }

  /** Passes over any numbers that start the array just opened, and the comma after them. */
  void skipNumbers() throws IOException {
    for (int next = nextToken(); next == '-' || (next >= '0' && next <= '9'); next = nextToken()) {
      number();
      if (nextToken() != ',') {
        return;
      }
      position++;
    }
  }

  /** Skips white space, and returns the next character without consuming it. */
  private int nextToken() throws IOException {
    while (position < limit || fill(1)) {
      if ((bytes[position] & 0xff) > ' ') {
        return bytes[position];
      }
      position++;
    }
    throw new EOFException("The reply ends inside a vector");
  }

  private float number() throws IOException {
    if (limit - position < LONGEST_NUMBER) {
      fill(LONGEST_NUMBER);
    }
    float usual = limit - position < LONGEST_USUAL ? Float.NaN : usualNumber();
    return Float.isNaN(usual) ? anyNumber() : usual;
  }

  /** Reads a number with one digit before its point and no exponent, or else returns NaN. */
  private float usualNumber() {
    byte[] text = bytes;
    int sign = (((text[position] & 0xff) ^ '-') - 1) >>> 31;
    int first = position + sign;
    int whole = text[first] - '0';
    long high = Digits.load(text, first + 2);
    long low = Digits.load(text, first + 2 + Long.BYTES);
    int highCount = Digits.count(high);
    int lowCount = Digits.count(low) * (highCount >>> 3); // none unless all eight were digits
    int end = first + 2 + highCount + lowCount;
    if (whole < 0 || whole > 9 || text[first + 1] != '.' || highCount == 0) {
      return Float.NaN;
    }
    if (lowCount == Long.BYTES || text[end] == 'e' || text[end] == 'E') {
      return Float.NaN;
    }
    long digits = whole * SHIFTS[highCount] + Digits.join(high, highCount);
    digits = digits * SHIFTS[lowCount] + Digits.join(low, lowCount);
    double size = digits * FloatWriter.powerOfTen(-highCount - lowCount);
    if (isNearlyATie(size)) {
      return Float.NaN;
    }
    position = end;
    return Float.intBitsToFloat(Float.floatToRawIntBits((float) size) | (sign << 31));
  }

  /** The double is within two units of the true value, so rounding it again is otherwise safe. */
  private static boolean isNearlyATie(double size) {
    long extra = Double.doubleToRawLongBits(size) & ((1L << EXTRA_BITS) - 1);
    return Math.abs(extra - (1L << (EXTRA_BITS - 1))) <= 8;
  }

  private float anyNumber() throws IOException {
    byte[] text = bytes;
    int start = position;
    int end = Math.min(limit, start + LONGEST_NUMBER);
    boolean negative = text[start] == '-';
    int first = negative ? start + 1 : start;
    int at = first;
    int point = -1;
    long digits = 0;
    boolean overflow = false;
    for (; at < end; at++) {
      int digit = text[at] - '0';
      if (digit >= 0 && digit <= 9) {
        overflow |= digits >= Long.MAX_VALUE / 10;
        digits = digits * 10 + digit;
      } else if (text[at] == '.' && point < 0) {
        point = at;
      } else {
        break;
      }
    }
    if (at == first || point == first || point == at - 1) {
      throw notANumber();
    }
    int exponent = point < 0 ? 0 : point + 1 - at;
    position = at;
    if (at < end && (text[at] == 'e' || text[at] == 'E')) {
      exponent += exponent(end);
    }
    if (!overflow && exponent >= -36 && exponent <= 18) {
      double size = digits * FloatWriter.powerOfTen(exponent);
      if (!isNearlyATie(size)) {
        return (float) (negative ? -size : size);
      }
    }
    return Float.parseFloat(new String(text, start, position - start, UTF_8));
  }

  private int exponent(int end) throws IOException {
    int at = position + 1;
    boolean negative = at < end && bytes[at] == '-';
    if (negative || (at < end && bytes[at] == '+')) {
      at++;
    }
    int first = at;
    int size = 0;
    for (; at < end && bytes[at] >= '0' && bytes[at] <= '9'; at++) {
      size = Math.min(size * 10 + bytes[at] - '0', 10_000);
    }
    if (at == first) {
      throw notANumber();
    }
    position = at;
    return negative ? -size : size;
  }

  private boolean fill(int wanted) throws IOException {
    if (bytes.length == 0) {
      bytes = new byte[4096];
    }
    System.arraycopy(bytes, position, bytes, 0, limit - position);
    limit -= position;
    position = 0;
    while (limit < wanted && !ended) {
      int count = source.read(bytes, limit, bytes.length - limit);
      ended = count < 0;
      limit += Math.max(count, 0);
    }
    return limit >= wanted;
  }

  private MalformedJsonException notANumber() {
    String found = new String(bytes, position, Math.min(20, limit - position), UTF_8);
    return new MalformedJsonException("Expected a vector's numbers but found " + found);
  }
}
