package dev.cistern.vector.qdrant.internal;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.cistern.vector.spi.Trees;

/**
 * The limits of a collection's strict mode that requests can be shaped to fit. The others, such as
 * the collection's size, are for the server to enforce.
 *
 * @param maxPage the most points in a page of a scan
 * @param maxConditions the most conditions in a filter
 * @param maxList the most values in one condition
 * @param readsNeedIndexes whether a read by a field without an index is refused
 * @param writesNeedIndexes the same for a delete
 */
record StrictMode(
    int maxPage,
    int maxUpsert,
    int maxSearches,
    int maxConditions,
    int maxList,
    int maxIndexes,
    boolean countsExactly,
    boolean readsNeedIndexes,
    boolean writesNeedIndexes) {
  static final String UNINDEXED_READS = "unindexed_filtering_retrieve";
  static final String UNINDEXED_WRITES = "unindexed_filtering_update";

  /** Each point takes a token, and a batch that needs a full minute's would outwait its call. */
  private static final int BATCHES_PER_MINUTE = 4;

  static StrictMode of(JsonObject config) {
    JsonObject strict = Trees.flag(config, "enabled") ? config : new JsonObject();
    int writeRate = limit(strict, "write_rate_limit");
    // A read takes one token, and one more for each condition.
    int affordableConditions = limit(strict, "read_rate_limit") - 1;
    return new StrictMode(
        limit(strict, "max_query_limit"),
        Math.min(
            limit(strict, "upsert_max_batchsize"), Math.max(1, writeRate / BATCHES_PER_MINUTE)),
        limit(strict, "search_max_batchsize"),
        Math.min(limit(strict, "filter_max_conditions"), affordableConditions),
        limit(strict, "condition_max_size"),
        limit(strict, "max_payload_index_count"),
        !forbids(strict, "search_allow_exact"),
        forbids(strict, UNINDEXED_READS),
        forbids(strict, UNINDEXED_WRITES));
  }

  boolean needsIndexes() {
    return readsNeedIndexes || writesNeedIndexes;
  }

  private static boolean forbids(JsonObject strict, String name) {
    return Trees.string(strict, name).equals("false");
  }

  private static int limit(JsonObject strict, String name) {
    return strict.get(name) instanceof JsonPrimitive number
        ? (int) Math.max(1, number.getAsDouble())
        : Integer.MAX_VALUE;
  }
}
