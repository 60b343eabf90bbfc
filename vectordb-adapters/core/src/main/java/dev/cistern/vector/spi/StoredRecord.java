package dev.cistern.vector.spi;

import com.google.gson.JsonElement;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.internal.values.Values;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A record as it is to be stored.
 *
 * @param id the stored id
 * @param fields metadata and reserved fields: the types that {@link VectorRecord} has, and any
 *     values kept from the old record as the adapter returned them
 * @param text the text, unless {@link Traits#textField} puts it among the fields
 * @param old the record that it replaces, if the core {@linkplain Traits#readsBeforeWriting has
 *     read it}
 */
@SuppressWarnings("ArrayRecordComponent") // a carrier that is never compared
public record StoredRecord(
    String id,
    float[] vector,
    Map<String, Object> fields,
    @Nullable String text,
    @Nullable Row old) {
  // Up to here the worst case is assumed, which spares a pass over each text of a load.
  private static final int LONGEST_UNREAD = 1024;

  /** Returns the id that the user gave, quoted for a message. */
  public String label() {
    return Values.quote(fields.get(Reserved.ID) instanceof String original ? original : id);
  }

  /**
   * Gives each number in a field to an action, with its path as {@linkplain Reserved reserved
   * fields} spell it.
   */
  public void forEachNumber(String field, BiConsumer<String, Number> action) {
    forEachNumber(field, fields.get(field), action);
  }

  private static void forEachNumber(
      String path, @Nullable Object value, BiConsumer<String, Number> action) {
    if (value instanceof Number number) {
      action.accept(path, number);
    } else if (value instanceof Map<?, ?> map) {
      map.forEach((key, inner) -> forEachNumber(path + "." + key, inner, action));
    } else if (value instanceof List<?> list) {
      for (int i = 0; i < list.size(); i++) {
        if (!(list.get(i) instanceof String)) {
          forEachNumber(path + "." + i, list.get(i), action);
        }
      }
    }
  }

  /**
   * Refuses a {@linkplain Decimals long decimal} in a field if the server would change it. The core
   * adds an exact copy of each, except where a framework would show that.
   *
   * @param kept whether the server keeps a double, as the adapter writes it
   */
  public void checkDecimals(String field, Predicate<Double> kept) {
    forEachNumber(
        field,
        (path, number) -> {
          if (number instanceof Double decimal
              && !Decimals.isShort(decimal)
              && !fields.containsKey(Reserved.EXACT + path)
              && !kept.test(decimal)) {
            throw BackendException.unsupported(
                path,
                "has "
                    + decimal
                    + ", whose last digit the server would change, and a framework's collection"
                    + " has no place for an exact copy; round it to 14 digits, store it as a"
                    + " string, or open the collection with FieldNames.of(Framework.NONE)");
          }
        });
  }

  /** Returns the extras of the record that it replaces, if there are any of this type. */
  public <T> Optional<T> oldExtras(Class<T> type) {
    return old != null && type.isInstance(old.extras())
        ? Optional.of(type.cast(old.extras()))
        : Optional.empty();
  }

  /** Returns an upper bound on the size of the id, fields and text as JSON. */
  public long jsonBytesWithoutVector() {
    long bytes = jsonBytes(id) + (text == null ? 0 : jsonBytes(text));
    for (Map.Entry<String, Object> field : fields.entrySet()) {
      bytes += jsonBytes(field.getKey()) + jsonBytes(field.getValue());
    }
    return bytes + 16;
  }

  private static long jsonBytes(Object value) {
    long bytes = 3;
    if (value instanceof String string && string.length() <= LONGEST_UNREAD) {
      bytes += 6L * string.length();
    } else if (value instanceof String string) {
      for (int i = 0; i < string.length(); i++) {
        char c = string.charAt(i);
        bytes +=
            c < ' ' || c == 0x2028 || c == 0x2029 ? 6 : c > '~' || c == '"' || c == '\\' ? 3 : 1;
      }
    } else if (value instanceof List<?> list) {
      for (Object element : list) {
        bytes += jsonBytes(element);
      }
    } else if (value instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        bytes += jsonBytes(entry.getKey()) + jsonBytes(entry.getValue());
      }
    } else {
      bytes += value instanceof JsonElement ? jsonBytes(value.toString()) : 32;
    }
    return bytes;
  }
}
