package dev.cistern.vector.weaviate.internal;

import com.google.gson.stream.JsonToken;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Vectors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import okio.Buffer;
import okio.ByteString;

/**
 * One of an object's vectors, as it is on the wire.
 *
 * @param type tells one vector from a list of them, and is 0 for the default
 */
record StoredVector(String name, long type, ByteString bytes) {

  // Vectors
  private static final int NAME = 1;
  private static final int BYTES = 3;
  private static final int TYPE = 4;
  private static final int SEVERAL = 2;

  static StoredVector of(String name, float[] values) {
    ByteBuffer bytes = ByteBuffer.allocate(values.length * Float.BYTES);
    bytes.order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().put(values);
    return new StoredVector(name, 0, ByteString.of(bytes));
  }

  static StoredVector read(ProtoIn in) throws IOException {
    var read =
        new Object() {
          String name = Vectors.UNNAMED;
          long type;
          ByteString bytes = ByteString.EMPTY;
        };
    in.message(
        field -> {
          switch (field) {
            case NAME -> read.name = in.string();
            case TYPE -> read.type = in.integer();
            case BYTES -> read.bytes = in.bytes();
            default -> in.skip();
          }
        });
    return new StoredVector(read.name, read.type, read.bytes);
  }

  /** Several vectors go on the wire as their dimension, in two bytes, and then all their values. */
  static StoredVector read(String name, JsonIn in) throws IOException {
    Buffer bytes = new Buffer();
    long type = 0;
    for (in.beginArray(); in.hasNext(); ) {
      if (in.peek() == JsonToken.NUMBER) {
        bytes.writeIntLe(Float.floatToRawIntBits(Float.parseFloat(in.nextString())));
      } else {
        ByteString one = read(name, in).bytes();
        (type == SEVERAL ? bytes : bytes.writeShortLe(one.size() / Float.BYTES)).write(one);
        type = SEVERAL;
      }
    }
    in.endArray();
    return new StoredVector(name, type, bytes.readByteString());
  }

  void write(ProtoOut out) {
    out.string(NAME, name).integer(TYPE, type).bytes(BYTES, bytes);
  }

  float[] floats() {
    float[] values = new float[bytes.size() / Float.BYTES];
    ProtoIn.numbers(bytes).asFloatBuffer().get(values);
    return values;
  }
}
