package dev.cistern.benchmarks.vector.canned;

import com.squareup.wire.FieldEncoding;
import com.squareup.wire.ProtoAdapter;
import com.squareup.wire.ProtoReader;
import com.squareup.wire.ProtoWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import okio.Buffer;
import okio.ByteString;

/** A protobuf message, put together field by field. */
final class Message {
  final Buffer bytes = new Buffer();

  /** Returns the last value of each field, as a Long, an Integer or a ByteString. */
  static Map<Integer, Object> parse(ByteString message) {
    Map<Integer, Object> fields = new HashMap<>();
    try {
      ProtoReader reader = new ProtoReader(new Buffer().write(message));
      var unused = reader.beginMessage();
      for (int field = reader.nextTag(); field != -1; field = reader.nextTag()) {
        FieldEncoding encoding = Objects.requireNonNull(reader.peekFieldEncoding());
        fields.put(field, encoding.rawProtoAdapter().decode(reader));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return fields;
  }

  Message nested(int field, Message value) {
    return add(field, ProtoAdapter.BYTES, value.bytes.snapshot());
  }

  Message string(int field, String value) {
    return add(field, ProtoAdapter.STRING, value);
  }

  Message integer(int field, long value) {
    return add(field, ProtoAdapter.INT64, value);
  }

  Message float32(int field, float value) {
    return add(field, ProtoAdapter.FLOAT, value);
  }

  Message float64(int field, double value) {
    return add(field, ProtoAdapter.DOUBLE, value);
  }

  private <T> Message add(int field, ProtoAdapter<T> type, T value) {
    try {
      type.encodeWithTag(new ProtoWriter(bytes), field, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return this;
  }
}
