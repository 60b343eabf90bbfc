package dev.cistern.vector.weaviate.internal;

import com.squareup.wire.ProtoReader32;
import com.squareup.wire.ProtoReader32Kt;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a protobuf message by number. */
final class ProtoIn {
  /** Reads or skips the value of one field. */
  interface Fields {
    void read(int field) throws IOException;
  }

  /** Reads one value. */
  interface Value<T extends @Nullable Object> {
    T read(ProtoIn in) throws IOException;
  }

  private final ProtoReader32 reader;

  ProtoIn(byte[] message) {
    this.reader = ProtoReader32Kt.ProtoReader32(message, 0, message.length);
  }

  /** Reads a message, giving each of its fields to {@code fields}. */
  void message(Fields fields) throws IOException {
    int token = reader.beginMessage();
    for (int field = reader.nextTag(); field != -1; field = reader.nextTag()) {
      fields.read(field);
    }
    reader.endMessageAndGetUnknownFields(token);
  }

  /** Reads a message, of which only one field matters, and returns each value that it has. */
  <T> List<T> repeated(int wanted, Value<T> value) throws IOException {
    List<T> values = new ArrayList<>();
    message(
        field -> {
          if (field == wanted) {
            values.add(value.read(this));
          } else {
            skip();
          }
        });
    return values;
  }

  /** Like {@link #repeated}, for a field that has one value or none. */
  <T> T single(int wanted, Value<T> value, T absent) throws IOException {
    List<T> values = repeated(wanted, value);
    return values.isEmpty() ? absent : values.get(values.size() - 1);
  }

  /** Like {@link #repeated}, for a field of messages within messages. */
  <T> List<T> along(List<Integer> path, Value<T> value) throws IOException {
    List<Integer> rest = path.subList(1, path.size());
    return rest.isEmpty()
        ? repeated(path.get(0), value)
        : repeated(path.get(0), in -> along(rest, value)).stream().flatMap(List::stream).toList();
  }

  void skip() throws IOException {
    reader.skip();
  }

  String string() throws IOException {
    return reader.readString();
  }

  long integer() throws IOException {
    return reader.readVarint64();
  }

  boolean bool() throws IOException {
    return integer() != 0;
  }

  double real() throws IOException {
    return Double.longBitsToDouble(reader.readFixed64());
  }

  float float32() throws IOException {
    return Float.intBitsToFloat(reader.readFixed32());
  }

  ByteString bytes() throws IOException {
    return reader.readBytes();
  }

  /** Returns a view of bytes that hold little-endian numbers. */
  static ByteBuffer numbers(ByteString bytes) {
    return bytes.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }
}
