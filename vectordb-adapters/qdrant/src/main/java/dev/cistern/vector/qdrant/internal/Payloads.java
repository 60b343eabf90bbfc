package dev.cistern.vector.qdrant.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.StoredRecord;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes one point's fields, minding the {@linkplain Decimals long decimals} among them. */
record Payloads(StoredRecord record, JsonOut out) {
  /** Returns whether a long has this value. The server reads an integer's digits exactly. */
  static boolean isLong(double value) {
    return value == Math.rint(value) && value >= -0x1p63 && value < 0x1p63;
  }

  /** Refuses a long decimal that has no exact copy, and that the server would change. */
  static void check(StoredRecord record) {
    for (String field : record.fields().keySet()) {
      record.checkDecimals(field, decimal -> Decimals.spelling(decimal).isPresent());
    }
  }

  void write() throws IOException {
    writeMap("", record.fields());
  }

  private void writeMap(String prefix, Map<?, ?> map) throws IOException {
    out.beginObject();
    for (Map.Entry<?, ?> field : map.entrySet()) {
      out.name((String) field.getKey());
      write(prefix, field.getKey(), field.getValue());
    }
    out.endObject();
  }

  private void write(String prefix, Object name, Object value) throws IOException {
    if (value instanceof Double number && !Decimals.isShort(number)) {
      writeDecimal(number, record.fields().get(Reserved.EXACT + prefix + name));
    } else if (value instanceof Map<?, ?> map) {
      writeMap(prefix + name + ".", map);
    } else if (value instanceof List<?> list) {
      String inner = prefix + name + ".";
      out.beginArray();
      for (int i = 0; i < list.size(); i++) {
        write(inner, i, list.get(i));
      }
      out.endArray();
    } else {
      out.value(value);
    }
  }

  private void writeDecimal(double value, @Nullable Object exactCopy) throws IOException {
    if (isLong(value) && Double.toString(value).equals(exactCopy)) {
      // It must stay what it is, for an integer index to find it. This is a stored format.
      out.value((long) value);
    } else if (exactCopy != null && record.old() == null) {
      out.value(value);
    } else {
      out.encoded(Decimals.spelling(value).orElse(Double.toString(value)).getBytes(UTF_8));
    }
  }
}
