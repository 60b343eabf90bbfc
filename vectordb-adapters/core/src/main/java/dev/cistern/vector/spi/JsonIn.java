package dev.cistern.vector.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Gson's streaming reader, with a fast path for vectors and helpers for replies. */
public final class JsonIn extends JsonReader {
  private static final int LONGEST_DOUBLE = 25;
  // A string, or a name with its map entry, in the wrapper that a tree gives it.
  private static final int VALUE_BYTES = 96;

  private final InputStream body;
  private final FloatReader source;
  private final UnaryOperator<@Nullable String> headers;
  private long heapBytes;

  /** Makes a reader of UTF-8 JSON, with a source of the reply's headers. */
  public JsonIn(InputStream body, UnaryOperator<@Nullable String> headers) {
    this(body, new FloatReader(body), headers);
  }

  private JsonIn(InputStream body, FloatReader source, UnaryOperator<@Nullable String> headers) {
    super(new LazyReader(source));
    this.body = body;
    this.source = source;
    this.headers = headers;
  }

  /** Returns a reader of JSON text, such as JSON held in a string. */
  public static JsonIn of(String json) {
    return new JsonIn(new ByteArrayInputStream(json.getBytes(UTF_8)), name -> null);
  }

  /** Returns a header of the reply. */
  public Optional<String> header(String name) {
    return Optional.ofNullable(headers.apply(name));
  }

  /** Returns the reply as it came, for one that is not JSON. Nothing must have been read yet. */
  public InputStream bytes() {
    return body;
  }

  /** Consumes a null if one is next, and returns whether it did. */
  public boolean skipNull() throws IOException {
    if (peek() != JsonToken.NULL) {
      return false;
    }
    nextNull();
    return true;
  }

  /** Reads an array of numbers, making no object for any of them. */
  public float[] nextFloats() throws IOException {
    beginArray();
    float[] values = source.readUpToClosingBracket();
    endArray();
    heapBytes += (long) Float.BYTES * values.length;
    return values;
  }

  /** Skips the next value. Vectors that a server echoes take the fast path. */
  @Override
  public void skipValue() throws IOException {
    if (peek() != JsonToken.BEGIN_ARRAY) {
      super.skipValue();
      return;
    }
    beginArray();
    source.skipNumbers();
    while (hasNext()) {
      super.skipValue();
    }
    endArray();
  }

  /** Reads an array, parsing each element. Null reads as an empty list. */
  public <T extends @Nullable Object> List<T> nextList(Element<T> element) throws IOException {
    List<T> list = new ArrayList<>();
    if (!skipNull()) {
      beginArray();
      while (hasNext()) {
        list.add(element.read(this));
      }
      endArray();
    }
    return list;
  }

  /**
   * Reads an object, parsing the one member of this name, which must exist, and skipping others.
   */
  public <T> T nextMember(String name, Element<T> member) throws IOException {
    T value = null;
    beginObject();
    while (hasNext()) {
      if (nextName().equals(name)) {
        value = member.read(this);
      } else {
        skipValue();
      }
    }
    endObject();
    return required(value, name);
  }

  /** Returns what was read for a member that a reply must have, or fails if that is null. */
  public static <T> T required(@Nullable T value, String name) {
    if (value == null) {
      throw BackendException.badResponse("the reply has no \"" + name + "\"");
    }
    return value;
  }

  /** Reads an object of {@linkplain #nextField fields}. Null reads as empty. */
  public Map<String, Object> nextFields() throws IOException {
    Map<String, Object> fields = new LinkedHashMap<>();
    if (!skipNull()) {
      beginObject();
      while (hasNext()) {
        fields.put(nextName(), nextField());
      }
      endObject();
    }
    return fields;
  }

  /**
   * Reads a stored value, losing nothing of it. A number is a Long if it is written as an integer
   * that fits one, a BigDecimal if it has more digits than a long or a double, and otherwise a
   * Double. An array is a List, an object a Map, and null is {@link JsonNull}.
   */
  public Object nextField() throws IOException {
    return switch (peek()) {
      case STRING -> nextString();
      case BOOLEAN -> nextBoolean();
      case NUMBER -> number(nextString());
      case BEGIN_ARRAY -> nextList(JsonIn::nextField);
      case BEGIN_OBJECT -> nextFields();
      default -> {
        nextNull();
        yield JsonNull.INSTANCE;
      }
    };
  }

  /** Reads the next value as a tree. Keep it for small values with no vectors in them. */
  public JsonElement tree() {
    try {
      // Gson's trees are lenient, and would take a page of HTML for a string.
      var unused = peek();
      return JsonParser.parseReader(this);
    } catch (IOException e) {
      if (e instanceof EOFException && getPath().equals("$")) {
        return JsonNull.INSTANCE;
      }
      throw new JsonParseException(e);
    } catch (JsonParseException e) {
      if (e.getCause() instanceof Error notTheReplysFault) {
        throw notTheReplysFault;
      }
      throw e;
    }
  }

  /** Returns about how much heap the values read so far take, if all of them are kept. */
  public long heapBytes() {
    return heapBytes;
  }

  @Override
  public void beginArray() throws IOException {
    super.beginArray();
    heapBytes += VALUE_BYTES;
  }

  @Override
  public void beginObject() throws IOException {
    super.beginObject();
    heapBytes += VALUE_BYTES;
  }

  @Override
  public String nextName() throws IOException {
    return counted(super.nextName());
  }

  @Override
  public String nextString() throws IOException {
    return counted(super.nextString());
  }

  private String counted(String text) {
    heapBytes += VALUE_BYTES + (long) Character.BYTES * text.length();
    return text;
  }

  private static Object number(String text) {
    if (text.indexOf('.') < 0 && text.indexOf('e') < 0 && text.indexOf('E') < 0) {
      if (text.length() < 19 || new BigInteger(text).bitLength() < Long.SIZE) {
        return Long.valueOf(text);
      }
      return new BigDecimal(text);
    }
    Double value = Double.valueOf(text);
    return text.length() > LONGEST_DOUBLE || value.isInfinite() ? new BigDecimal(text) : value;
  }

  /** Makes its decoder's buffer on first use, which a reply that is not JSON never comes to. */
  private static final class LazyReader extends Reader {
    private final InputStream source;
    private @Nullable Reader decoder;

    LazyReader(InputStream source) {
      this.source = source;
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
      if (decoder == null) {
        decoder = new InputStreamReader(source, UTF_8);
      }
      return decoder.read(into, offset, length);
    }

    @Override
    public void close() throws IOException {
      source.close();
    }
  }

  /**
   * Reads one value.
   *
   * @param <T> the result
   */
  @FunctionalInterface
  public interface Element<T extends @Nullable Object> {
    /** Consumes exactly one value. */
    T read(JsonIn in) throws IOException;
  }
}
