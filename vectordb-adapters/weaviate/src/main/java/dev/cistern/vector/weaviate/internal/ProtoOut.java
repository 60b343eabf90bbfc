package dev.cistern.vector.weaviate.internal;

import com.squareup.wire.FieldEncoding;
import com.squareup.wire.ReverseProtoWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import okio.Buffer;
import okio.ByteString;

/**
 * Writes the fields of a protobuf message by number. It writes from the end to the start, so that a
 * nested message's length is known without a second pass. The order of fields means nothing.
 */
final class ProtoOut {
  private final ReverseProtoWriter writer = new ReverseProtoWriter();

  private ProtoOut() {}

  static byte[] encode(Consumer<ProtoOut> fields) {
    ProtoOut out = new ProtoOut();
    fields.accept(out);
    Buffer bytes = new Buffer();
    try {
      out.writer.writeTo(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.readByteArray();
  }

  ProtoOut message(int field, Consumer<ProtoOut> fields) {
    int before = writer.getByteCount();
    fields.accept(this);
    return delimit(field, before);
  }

  /** Writes the elements of a repeated field so that they are read in the list's order. */
  <T> ProtoOut each(List<T> elements, BiConsumer<ProtoOut, T> element) {
    for (int i = elements.size() - 1; i >= 0; i--) {
      element.accept(this, elements.get(i));
    }
    return this;
  }

  ProtoOut string(int field, String value) {
    int before = writer.getByteCount();
    writer.writeString(value);
    return delimit(field, before);
  }

  ProtoOut bytes(int field, ByteString value) {
    int before = writer.getByteCount();
    writer.writeBytes(value);
    return delimit(field, before);
  }

  /** Writes an integer or an enum. */
  ProtoOut integer(int field, long value) {
    writer.writeVarint64(value);
    writer.writeTag(field, FieldEncoding.VARINT);
    return this;
  }

  ProtoOut bool(int field, boolean value) {
    return integer(field, value ? 1 : 0);
  }

  ProtoOut real(int field, double value) {
    writer.writeFixed64(Double.doubleToRawLongBits(value));
    writer.writeTag(field, FieldEncoding.FIXED64);
    return this;
  }

  private ProtoOut delimit(int field, int before) {
    writer.writeVarint32(writer.getByteCount() - before);
    writer.writeTag(field, FieldEncoding.LENGTH_DELIMITED);
    return this;
  }
}
