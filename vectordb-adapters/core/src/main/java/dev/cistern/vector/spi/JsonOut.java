package dev.cistern.vector.spi;

import com.google.gson.JsonElement;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.Map;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/** Writes JSON as UTF-8, with fast paths for vectors. Several top-level values may follow on. */
public final class JsonOut {
  private final Buffer bytes;
  private final JsonWriter json;
  private final FloatWriter floats = new FloatWriter();

  /** Makes a writer that appends to a buffer. */
  public JsonOut(Buffer bytes) {
    this.bytes = bytes;
    this.json = new JsonWriter(new Utf8Writer(bytes));
    json.setStrictness(Strictness.LENIENT); // for newline-delimited JSON
  }

  /** Returns what a body writes, as text. */
  public static String toString(Request.Body body) {
    return encode(body).readUtf8();
  }

  /** Returns what a body writes, as bytes. */
  public static Buffer encode(Request.Body body) {
    Buffer bytes = new Buffer();
    try {
      body.write(new JsonOut(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes;
  }

  /** Opens an object. */
  public JsonOut beginObject() throws IOException {
    json.beginObject();
    return this;
  }

  /** Opens an object as the member of this name. */
  public JsonOut beginObject(String name) throws IOException {
    return name(name).beginObject();
  }

  /** Closes an object. */
  public JsonOut endObject() throws IOException {
    json.endObject();
    return this;
  }

  /** Opens an array. */
  public JsonOut beginArray() throws IOException {
    json.beginArray();
    return this;
  }

  /** Opens an array as the member of this name. */
  public JsonOut beginArray(String name) throws IOException {
    return name(name).beginArray();
  }

  /** Closes an array. */
  public JsonOut endArray() throws IOException {
    json.endArray();
    return this;
  }

  /** Writes a member's name. */
  public JsonOut name(String name) throws IOException {
    json.name(name);
    return this;
  }

  /** Writes a member's name and {@linkplain #value value}. */
  public JsonOut field(String name, @Nullable Object value) throws IOException {
    return name(name).value(value);
  }

  /** Writes each entry as a member of the open object. */
  public JsonOut fields(Map<?, ?> fields) throws IOException {
    for (Map.Entry<?, ?> field : fields.entrySet()) {
      field((String) field.getKey(), field.getValue());
    }
    return this;
  }

  /**
   * Writes null, a string, a boolean, a number, a {@code float[]}, a Gson tree, or an iterable or
   * map of these. Doubles and floats always have a decimal point, and read back exactly.
   */
  public JsonOut value(@Nullable Object value) throws IOException {
    if (value == null) {
      json.nullValue();
    } else if (value instanceof String string) {
      json.value(string);
    } else if (value instanceof Boolean bool) {
      json.value(bool);
    } else if (value instanceof Number number) {
      json.value(number);
    } else if (value instanceof float[] vector) {
      json.jsonValue("");
      floats.write(vector, bytes);
    } else if (value instanceof JsonElement tree) {
      json.jsonValue(tree.toString());
    } else if (value instanceof Map<?, ?> map) {
      beginObject().fields(map).endObject();
    } else if (value instanceof Iterable<?> elements) {
      beginArray();
      for (Object element : elements) {
        value(element);
      }
      endArray();
    } else {
      throw new IllegalArgumentException("Not a JSON value: " + value.getClass().getName());
    }
    return this;
  }

  /** Writes a vector as a string: standard base64 of its little-endian float32 values. */
  public JsonOut base64(float[] vector) throws IOException {
    ByteBuffer raw = ByteBuffer.allocate(vector.length * Float.BYTES);
    raw.order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().put(vector);
    json.jsonValue("\"");
    bytes.write(Base64.getEncoder().encode(raw.array())).writeByte('"');
    return this;
  }

  /** Writes a value that is JSON already. */
  public JsonOut encoded(byte[] value) throws IOException {
    json.jsonValue("");
    bytes.write(value);
    return this;
  }

  /** Writes bytes as they are, for a body that is not JSON. */
  public void raw(byte[] content) {
    bytes.write(content);
  }

  /** Ends a line of newline-delimited JSON. */
  public JsonOut newline() {
    bytes.writeByte('\n');
    return this;
  }

  /** Holds nothing back, so that Gson's output and the fast paths interleave in order. */
  private static final class Utf8Writer extends Writer {
    private final Buffer bytes;

    Utf8Writer(Buffer bytes) {
      this.bytes = bytes;
    }

    @Override
    public void write(int c) {
      bytes.writeUtf8CodePoint(c);
    }

    @Override
    public void write(String text, int offset, int length) {
      bytes.writeUtf8(text, offset, offset + length);
    }

    @Override
    public void write(char[] text, int offset, int length) {
      bytes.writeUtf8(new String(text, offset, length));
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
